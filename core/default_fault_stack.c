/* The emergency stack of firmware that does not write UNSPOOL_FAULT_STACK. */
#include "arch.h"

UNSPOOL_FAULT_STACK_(UNSPOOL_FAULT_STACK_BYTES, __attribute__((weak)));
