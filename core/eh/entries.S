/* The entries that start from their caller's registers. A search uses its cursor up, so the second
 * phase is an entry of its own, which captures them again. */
#include "../cursor_asm.h"

WITH_CURSOR _Unwind_RaiseException, unspool_raise_from, unspool_after_search
WITH_CURSOR _Unwind_Resume_or_Rethrow, unspool_raise_again_from, unspool_after_search
WITH_CURSOR unspool_after_search, unspool_after_search_from
WITH_CURSOR _Unwind_ForcedUnwind, unspool_force_from
WITH_CURSOR _Unwind_Resume, unspool_resume_from, unspool_unwinding_failed
WITH_CURSOR _Unwind_Backtrace, unspool_call_back_from

WITH_CURSOR __cxa_throw, unspool_throw_from, unspool_after_cxx_search
WITH_CURSOR __cxa_rethrow, unspool_rethrow_from, unspool_after_cxx_search
WITH_CURSOR unspool_after_cxx_search, unspool_after_cxx_search_from, unspool_terminate
WITH_CURSOR unspool_report_termination, unspool_report_termination_from
WITH_CURSOR unspool_eh_panic, unspool_eh_panic_from
#if UNSPOOL_EHABI
WITH_CURSOR __cxa_end_cleanup, unspool_end_cleanup_from, unspool_unwinding_failed
#endif
