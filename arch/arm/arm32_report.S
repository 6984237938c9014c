/* The entries of core/panic.c. */
#include "../select.h"

#if UNSPOOL_ARM32
#include "arm32_asm.h"

    .global unspool_backtrace_again /* reports hold the full walk, so backtraces can use it */

WITH_FRAME unspool_print_backtrace, unspool_print_backtrace_from
WITH_FRAME unspool_panic, unspool_panic_from
WITH_FRAME unspool_assert_failed, unspool_assert_failed_from
#endif
