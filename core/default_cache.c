/* The cache of firmware that does not write UNSPOOL_CACHE. */
#include "arch.h"

#ifndef UNSPOOL_CACHE_BYTES
#define UNSPOOL_CACHE_BYTES 1024
#endif

UNSPOOL_CACHE_(UNSPOOL_CACHE_BYTES, __attribute__((weak)));
