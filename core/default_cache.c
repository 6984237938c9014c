/* The cache of firmware that does not write UNSPOOL_CACHE. */
#include "arch.h"

UNSPOOL_CACHE_(1024, __attribute__((weak)));
