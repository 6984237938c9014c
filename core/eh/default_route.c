/* The room of firmware that does not write UNSPOOL_THROW_ROUTE. */
#include "raise.h"

#ifndef UNSPOOL_CURSOR_HEADER
UNSPOOL_THROW_ROUTE_(32 * sizeof(struct unspool_stopover), __attribute__((weak)));
#endif
