/* The two phases of a throw, over any table. C++ frames are judged here; any other case goes
 * to the frame's own personality routine. */
#include "../lsda.h"
#include "cxx.h"

enum verdict {
    PASS,
    CLEAN,
    CATCH,
    FORBID, /* the call must not throw */
    ASK,
    LOST /* the frame cannot be examined */
};

struct target {
    unspool_word pad;
    unspool_signed selector;
};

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

UNSPOOL_NOINLINE static enum verdict judge(const struct _Unwind_Context *context,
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

__attribute__((noreturn)) UNSPOOL_INLINE void
land(struct _Unwind_Context *context, struct unspool_exception *exception, struct target target)
{
    unspool_cursor_aim(context->cursor, &context->site, target.pad);
    unspool_jump_to_cursor((unspool_word)exception, (unspool_word)target.selector, context->cursor);
}

/* Examines the frame that the cursor has been moved to. */
UNSPOOL_INLINE bool arrive(struct _Unwind_Context *context)
{
    if (UNSPOOL_UNLIKELY(!unspool_cursor_can_resume(context->cursor)))
        context->found = (enum unspool_stop)UNSPOOL_MET_INTERRUPT;
    if (UNSPOOL_LIKELY(context->found == UNSPOOL_OK))
        context->found = unspool_cursor_examine(context->cursor, &context->site);
    return context->found == UNSPOOL_OK;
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
    enum verdict verdict = judge(context, exception, target);
    bool lands = verdict == CLEAN || verdict == CATCH;
    return (lands && !unspool_site_may_pop(&context->site)) || arrive(context) ? verdict : LOST;
#else
    return arrive(context) ? judge(context, exception, target) : LOST;
#endif
}

UNSPOOL_INLINE unspool_word search(struct unspool_exception *exception,
                                   struct unspool_cursor *cursor)
{
    struct _Unwind_Context context;
    bool comes_first = true;
    for (unspool_begin_context(&context, cursor); arrive(&context);) {
        struct target target;
        enum verdict verdict = judge(&context, exception, &target);
        if (verdict != PASS && !unspool_cursor_is_whole(cursor))
            return UNSPOOL_LOST_REGISTER;
        if (verdict == CATCH && comes_first)
            land(&context, exception, target);
        if (verdict == CATCH)
            return 0;
        /* The standard leaves open whether the stack is unwound, and a report needs it whole. */
        if (verdict == FORBID && unspool_terminate_handler == unspool_report_termination)
            return UNSPOOL_MET_NOEXCEPT;
        comes_first &= verdict == PASS;
        if (verdict < FORBID) {
            context.found = unspool_cursor_leave(cursor, &context.site);
            continue;
        }
        int reason = unspool_ask_personality(&context, exception, UNSPOOL_UA_SEARCH_PHASE);
        if (reason == UNSPOOL_URC_HANDLER_FOUND)
            return exception->outcome;
        if (reason != UNSPOOL_URC_CONTINUE_UNWIND && context.found == UNSPOOL_OK)
            return UNSPOOL_PERSONALITY_FAILED;
    }
    /* Where the packed table's shortcut gave up, the cursor has not passed the hardware's frame. */
    if (context.found == UNSPOOL_UNKNOWN_CODE &&
        unspool_arch_is_exception_return(cursor->frame.reg[UNSPOOL_PC]))
        return UNSPOOL_MET_INTERRUPT;
    return unspool_conclude(&cursor->frame, context.found) ?: UNSPOOL_PLANTED;
}

UNSPOOL_NOINLINE struct unspool_exception *
unspool_search_any_table(struct unspool_exception *exception, struct unspool_cursor *cursor)
{
    exception->outcome = search(exception, cursor);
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
            bool arrived = arrive(&context);
            actions |= arrived ? 0 : UNSPOOL_UA_END_OF_STACK;
            if (exception->stop != 0 &&
                unspool_ask_stop(&context, exception, actions) != UNSPOOL_URC_NO_REASON)
                return UNSPOOL_URC_FATAL_PHASE2_ERROR;
            verdict = !arrived                              ? LOST
                      : !resuming                           ? judge(&context, exception, &target)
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
            land(&context, exception, target);
        int reason = unspool_ask_personality(&context, exception, actions);
        if (reason == UNSPOOL_URC_INSTALL_CONTEXT)
            unspool_cursor_resume(cursor);
        if (reason != UNSPOOL_URC_CONTINUE_UNWIND && context.found == UNSPOOL_OK)
            return UNSPOOL_URC_FATAL_PHASE2_ERROR;
    }
}
