/* A file of its own: on Cortex-M, a packed backtrace uses the full walk if this is linked. */
#include "../select.h"

#if UNSPOOL_ARM32
#include "arm32_asm.h"

WITH_FRAME unspool_backtrace_again, unspool_trace_fully
#endif
