/* The entries of libunwind.c. */
#include "cursor_asm.h"

#ifdef UNSPOOL_CURSOR_ASM
WITH_CURSOR unw_getcontext, unspool_getcontext_from
SAME_AS unw_backtrace, backtrace
#endif
