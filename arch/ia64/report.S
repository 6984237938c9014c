/* The entries of core/panic.c. */
#include "../select.h"

#if UNSPOOL_IA64
#include "asm.h"

WITH_FRAME unspool_print_backtrace, unspool_print_backtrace_from
WITH_FRAME unspool_panic, unspool_panic_from
WITH_FRAME unspool_assert_failed, unspool_assert_failed_from
#endif
