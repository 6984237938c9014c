/* The calls of the _Unwind ABI that walk the stack. Their entries are in entries.S. */
#include "cxx.h"

UNSPOOL_FROM_ASSEMBLY struct unspool_exception *
unspool_raise_from(struct unspool_exception *exception, unspool_word unused1, unspool_word unused2,
                   struct unspool_cursor *caller)
{
    (void)unused1, (void)unused2;
    return unspool_search(exception, caller);
}

UNSPOOL_FROM_ASSEMBLY struct unspool_exception *
unspool_raise_again_from(struct unspool_exception *exception, unspool_word unused1,
                         unspool_word unused2, struct unspool_cursor *caller)
{
    (void)unused1, (void)unused2;
    return exception->stop ? exception : unspool_search(exception, caller);
}

UNSPOOL_FROM_ASSEMBLY int unspool_after_search_from(struct unspool_exception *exception,
                                                    unspool_word unused1, unspool_word unused2,
                                                    struct unspool_cursor *caller)
{
    (void)unused1, (void)unused2;
    if (!unspool_search_failed(exception))
        return unspool_unwind(exception, caller, false);
    /* std::rethrow_exception() would go on to std::terminate(), which .ARM.exidx cannot unwind. */
    if (unspool_is_cxx(exception) && unspool_terminate_handler == unspool_report_termination) {
        __cxa_begin_catch(exception);
        unspool_report_termination_at(caller);
    }
    /* To libgcc, a frame without unwind information is the end of the stack. */
    unspool_word outcome = exception->outcome;
    bool ended = outcome == UNSPOOL_PLANTED || outcome == UNSPOOL_NO_UNWIND_INFO ||
                 outcome == UNSPOOL_MET_INTERRUPT;
    return ended ? UNSPOOL_URC_NO_HANDLER : UNSPOOL_URC_FATAL_PHASE1_ERROR;
}

UNSPOOL_FROM_ASSEMBLY int unspool_force_from(struct unspool_exception *exception, unspool_word stop,
                                             unspool_word argument, struct unspool_cursor *caller)
{
    unspool_begin_exception(exception, stop);
    exception->stop_argument = argument;
    return unspool_unwind(exception, caller, false);
}

UNSPOOL_FROM_ASSEMBLY void unspool_unwinding_failed(void)
{
    unspool_eh_panic("an exception could not go on after a cleanup", 0, 0);
}

UNSPOOL_INLINE void resume(struct unspool_exception *exception, struct unspool_cursor *caller)
{
#if UNSPOOL_EHABI
    if (unspool_owes_personality(exception))
        caller->frame.reg[UNSPOOL_PC] = exception->call_site;
#endif
    unspool_unwind(exception, caller, UNSPOOL_EHABI);
}

UNSPOOL_FROM_ASSEMBLY void unspool_resume_from(struct unspool_exception *exception,
                                               unspool_word unused1, unspool_word unused2,
                                               struct unspool_cursor *caller)
{
    (void)unused1, (void)unused2;
#if UNSPOOL_EHABI
    struct unspool_exception_state *state = unspool_exception_state();
    if (state->propagating == exception)
        state->propagating = exception->next_propagating;
#endif
    resume(exception, caller);
}

#if UNSPOOL_EHABI
UNSPOOL_FROM_ASSEMBLY void unspool_end_cleanup_from(unspool_word unused0, unspool_word unused1,
                                                    unspool_word unused2,
                                                    struct unspool_cursor *caller)
{
    (void)unused0, (void)unused1, (void)unused2;
    struct unspool_exception_state *state = unspool_exception_state();
    struct unspool_exception *exception = state->propagating;
    if (!exception)
        unspool_eh_panic("a cleanup lost its exception; define unspool_port_exception_state()", 0,
                         0);
    state->propagating = exception->next_propagating;
    resume(exception, caller);
}
#endif

UNSPOOL_FROM_ASSEMBLY int unspool_call_back_from(int (*visit)(struct _Unwind_Context *, void *),
                                                 void *argument, unspool_word unused,
                                                 struct unspool_cursor *caller)
{
    (void)unused;
    struct _Unwind_Context context;
    unspool_begin_context(&context, caller);
    context.found = unspool_cursor_examine(caller, &context.site);
    do {
        if ((uint8_t)visit(&context, argument) != UNSPOOL_URC_NO_REASON)
            return UNSPOOL_URC_FATAL_PHASE1_ERROR;
    } while (unspool_cursor_advance(caller, &context.site, &context.found));
    enum unspool_stop stop = unspool_conclude(&caller->frame, context.found);
    return stop == UNSPOOL_COMPLETE || stop == UNSPOOL_NO_UNWIND_INFO
               ? UNSPOOL_URC_END_OF_STACK
               : UNSPOOL_URC_FATAL_PHASE1_ERROR;
}
