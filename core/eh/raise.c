/* The two phases of a throw, over any table. C++ frames are judged here; any other case goes
 * to the frame's own personality routine. */
#include "raise.h"
#include "../lsda.h"

/* CLEAN stands for any call that the C++ table lists. */
UNSPOOL_INLINE enum verdict find_site(const struct _Unwind_Context *context,
                                      const struct unspool_exception *exception,
                                      struct unspool_call_site *site)
{
    struct unspool_procedure procedure;
    if (!unspool_site_procedure(&context->site, &procedure) || procedure.personality == 0)
        return PASS;
    if (procedure.personality != (unspool_word)__gxx_personality_v0 || exception->stop != 0 ||
        !unspool_is_cxx(exception))
        return ASK;
    if (procedure.lsda == 0)
        return PASS;
    const struct unspool_frame *frame = &context->cursor->frame;
    unspool_word address = unspool_lookup_address(frame->reg[UNSPOOL_PC], frame->interrupted);
    return unspool_find_call_site(&procedure, address, site) ? CLEAN : FORBID;
}

UNSPOOL_NOINLINE enum verdict unspool_judge(const struct _Unwind_Context *context,
                                            struct unspool_exception *exception,
                                            struct target *target)
{
    struct unspool_call_site site;
    enum verdict verdict = find_site(context, exception, &site);
    if (verdict != CLEAN)
        return verdict;
    if (site.pad == 0)
        return PASS;
    *target = (struct target){unspool_landing_address(context->cursor, site.pad), 0};

    verdict = site.action == 0 ? CLEAN : PASS;
    while (site.action != 0) {
        struct unspool_clause clause = unspool_next_clause(&site);
        if (clause.selector < 0)
            return ASK;
        if (clause.selector == 0) {
            verdict = CLEAN;
        } else if (unspool_clause_catches(clause.type, exception)) {
            target->selector = clause.selector;
            return CATCH;
        }
    }
    return verdict;
}

/* The second phase of a throw knows that the frames ahead are good, and most of those that it
 * stops at need no rule. Returns the verdict; the frame is examined as far as that needs. */
UNSPOOL_INLINE enum verdict judge_again(struct _Unwind_Context *context,
                                        struct unspool_exception *exception, struct target *target)
{
#if UNSPOOL_EXAMINES_IN_PARTS
    if (context->found != UNSPOOL_OK ||
        unspool_cursor_locate(context->cursor, &context->site) != UNSPOOL_OK)
        return LOST;
    enum verdict verdict = unspool_judge(context, exception, target);
    bool lands = verdict == CLEAN || verdict == CATCH;
    return (lands && !unspool_site_may_pop(&context->site)) || unspool_arrive(context) ? verdict
                                                                                       : LOST;
#else
    return unspool_arrive(context) ? unspool_judge(context, exception, target) : LOST;
#endif
}

UNSPOOL_NOINLINE struct unspool_exception *
unspool_search_any_table(struct unspool_exception *exception, struct unspool_cursor *cursor)
{
    struct _Unwind_Context context;
    exception->outcome = unspool_search_frames(&context, exception, cursor);
    return exception;
}

int unspool_unwind_any_table(struct unspool_exception *exception, struct unspool_cursor *cursor,
                             bool resuming)
{
    struct _Unwind_Context context;
    int phase = UNSPOOL_UA_CLEANUP_PHASE | (exception->stop ? UNSPOOL_UA_FORCE_UNWIND : 0);
    for (unspool_begin_context(&context, cursor);; resuming = false) {
        int actions = phase | (resuming ? UNSPOOL_UA_RESUMING : 0);
        struct target target = {0, 0};
        enum verdict verdict;
        if (exception->stop == 0 && !resuming) {
            verdict = judge_again(&context, exception, &target);
        } else {
            bool arrived = unspool_arrive(&context);
            actions |= arrived ? 0 : UNSPOOL_UA_END_OF_STACK;
            if (exception->stop != 0 &&
                unspool_ask_stop(&context, exception, actions) != UNSPOOL_URC_NO_REASON)
                return UNSPOOL_URC_FATAL_PHASE2_ERROR;
            verdict = !arrived    ? LOST
                      : !resuming ? unspool_judge(&context, exception, &target)
                      : unspool_owes_personality(exception) ? ASK
                                                            : PASS;
        }
        if (verdict == LOST)
            return exception->stop ? UNSPOOL_URC_END_OF_STACK : UNSPOOL_URC_FATAL_PHASE2_ERROR;
        if (verdict == PASS) {
            context.found = unspool_cursor_leave(cursor, &context.site);
            continue;
        }
        if (!unspool_cursor_is_whole(cursor))
            return UNSPOOL_URC_FATAL_PHASE2_ERROR;
        if (verdict == CLEAN)
            unspool_begin_cleanup(exception);
        if (verdict <= CATCH)
            unspool_land(&context, exception, target);
        int reason = unspool_ask_personality(&context, exception, actions);
        if (reason == UNSPOOL_URC_INSTALL_CONTEXT)
            unspool_cursor_resume(cursor);
        if (reason != UNSPOOL_URC_CONTINUE_UNWIND && context.found == UNSPOOL_OK)
            return UNSPOOL_URC_FATAL_PHASE2_ERROR;
    }
}
