/* How the Itanium form of the ABI calls personality routines. */
#include "abi.h"

#if !UNSPOOL_EHABI
enum {
    VERSION = 1
};

typedef int personality_routine(int version, int actions, uint64_t class,
                                struct unspool_exception *exception,
                                struct _Unwind_Context *context);
typedef int stop_function(int version, int actions, uint64_t class,
                          struct unspool_exception *exception, struct _Unwind_Context *context,
                          unspool_word argument);

int unspool_ask_personality(struct _Unwind_Context *context, struct unspool_exception *exception,
                            int actions)
{
    struct unspool_procedure procedure;
    unspool_context_procedure(context, &procedure);
    unspool_word id = unspool_cursor_id(context->cursor);
    if (actions == UNSPOOL_UA_CLEANUP_PHASE && id == exception->outcome)
        actions |= UNSPOOL_UA_HANDLER_FRAME;

    personality_routine *routine = (personality_routine *)procedure.personality;
    int reason = routine(VERSION, actions, exception->class, exception, context);
    if (reason == UNSPOOL_URC_HANDLER_FOUND)
        exception->outcome = id;
    if (reason == UNSPOOL_URC_CONTINUE_UNWIND)
        context->found = unspool_cursor_leave(context->cursor, &context->site);
    return reason;
}

int unspool_ask_stop(struct _Unwind_Context *context, struct unspool_exception *exception,
                     int actions)
{
    return ((stop_function *)exception->stop)(VERSION, actions, exception->class, exception,
                                              context, exception->stop_argument);
}

UNSPOOL_ABI int __gcc_personality_v0(int version, int actions, uint64_t class,
                                     struct unspool_exception *exception,
                                     struct _Unwind_Context *context)
{
    (void)class;
    if (version != VERSION)
        return UNSPOOL_URC_FATAL_PHASE1_ERROR;
    return (actions & UNSPOOL_UA_CLEANUP_PHASE) && unspool_find_c_cleanup(context, exception)
               ? UNSPOOL_URC_INSTALL_CONTEXT
               : UNSPOOL_URC_CONTINUE_UNWIND;
}
#endif
