/* The pool of firmware that does not write UNSPOOL_EXCEPTIONS. */
#include "../../include/unspool_eh.h"

UNSPOOL_EXCEPTIONS_(8, 16 * sizeof(void *), __attribute__((weak)));
