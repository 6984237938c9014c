/* What makes the linker take the whole runtime, before it looks in libstdc++ and libgcc: the script
 * libunspool_eh.a asks for unspool_eh_runtime, and this file names a symbol from each of the
 * others. Nothing refers to that list, so --gc-sections still drops whatever goes unused. */
#include "raise.h"

const char unspool_eh_runtime = 1;

extern void _Unwind_GetIP(void), _Unwind_Resume(void), __gcc_personality_v0(void);

__attribute__((used)) static const void *const parts[] = {
    _Unwind_GetIP,
    _Unwind_Resume,
    __gcc_personality_v0,
    __cxa_begin_catch,
    __cxa_allocate_dependent_exception,
    &unspool_terminate_handler,
#ifndef UNSPOOL_CURSOR_HEADER
    unspool_search_packed,
#endif
};

#ifndef UNSPOOL_CURSOR_HEADER
/* UNSPOOL_TABLE overrides it. */
__attribute__((weak)) const struct unspool_shortcut *const unspool_chosen_shortcut =
    &unspool_route_shortcut;
#endif

struct unspool_exception_state unspool_taskless_state;
