/* C++'s handlers (Itanium C++ ABI, level II), and each task's stack of caught exceptions. */
#include "cxx.h"

UNSPOOL_ABI struct unspool_exception_state *__cxa_get_globals(void)
{
    return unspool_exception_state();
}

UNSPOOL_ABI struct unspool_exception_state *__cxa_get_globals_fast(void)
{
    return unspool_exception_state();
}

UNSPOOL_ABI void *__cxa_get_exception_ptr(struct unspool_exception *exception)
{
    return *unspool_caught_object(exception);
}

UNSPOOL_ABI void *__cxa_begin_catch(struct unspool_exception *exception)
{
    struct unspool_exception_state *state = unspool_exception_state();
    struct unspool_cxx_exception *header = unspool_as_cxx(exception);
    struct unspool_cxx_exception *previous = state->caught;
    if (UNSPOOL_UNLIKELY(!unspool_is_cxx(exception))) {
        /* Another language's exception has no room for a link. */
        if (previous)
            unspool_terminate();
        state->caught = header;
        return NULL;
    }
    int count = header->handler_count;
    header->handler_count = (count < 0 ? -count : count) + 1;
    state->uncaught--;
    if (header != previous) {
        header->next_caught = previous;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        state->caught = header;
    }
    return *unspool_caught_object(exception);
}

UNSPOOL_ABI void __cxa_end_catch(void)
{
    struct unspool_exception_state *state = unspool_exception_state();
    struct unspool_cxx_exception *header = state->caught;
    if (UNSPOOL_UNLIKELY(!header))
        return; /* a foreign exception was rethrown */
    struct unspool_cxx_exception *next = NULL;
    bool is_rethrown = false;
    if (UNSPOOL_LIKELY(unspool_is_cxx(&header->base))) {
        is_rethrown = header->handler_count < 0;
        header->handler_count += is_rethrown ? 1 : -1;
        if (header->handler_count != 0)
            return;
        next = header->next_caught;
    }
    state->caught = next;
    if (!is_rethrown && header->base.cleanup)
        header->base.cleanup(UNSPOOL_URC_FOREIGN_EXCEPTION_CAUGHT, &header->base);
}

int unspool_uncaught_exceptions(void) __asm__("_ZSt19uncaught_exceptionsv");
bool unspool_uncaught_exception(void) __asm__("_ZSt18uncaught_exceptionv");

UNSPOOL_ABI int unspool_uncaught_exceptions(void)
{
    return (int)unspool_exception_state()->uncaught;
}

UNSPOOL_ABI bool unspool_uncaught_exception(void)
{
    return unspool_exception_state()->uncaught != 0;
}
