/* The reader of firmware with UNSPOOL_TABLE, which on IA-64 holds only names and lines. */
#include "../../core/arch.h"

#if UNSPOOL_IA64
#include "../../core/symbols.h"
#include "image.h"

const struct unspool_reader unspool_ia64_named_reader = {.find = unspool_ia64_find_plainly,
                                                         .identify = unspool_ia64_identify,
                                                         .describe = unspool_packed_describe};
#endif
