/* The pool of firmware that does not write UNSPOOL_EXCEPTIONS. */
#include "../../include/unspool_eh.h"

UNSPOOL_EXCEPTIONS_(8, 128, __attribute__((weak)));
