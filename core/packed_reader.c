/* The packed table as reports see it. */
#include "packed.h"
#include "reader.h"
#include "symbols.h"

static void identify(struct unspool_identity *identity)
{
    bool readable = unspool_packed_state(unspool_packed_address()) == UNSPOOL_OK;
    identity->format = readable ? "packed" : "none";
    identity->base = unspool_packed_address();
    identity->id = readable ? UNSPOOL_HEADER(identity->base, id) : 0;
}

const struct unspool_reader unspool_packed_reader = {unspool_packed_find, NULL, identify,
                                                     unspool_packed_describe};
