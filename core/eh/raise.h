/* What the ways of taking a throw through its frames share. */
#ifndef UNSPOOL_EH_RAISE_H
#define UNSPOOL_EH_RAISE_H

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

/* What an examined frame does with the exception. CLEAN and CATCH set `*target`. */
enum verdict unspool_judge(const struct _Unwind_Context *context,
                           struct unspool_exception *exception, struct target *target);

__attribute__((noreturn)) UNSPOOL_INLINE void unspool_land(struct _Unwind_Context *context,
                                                           struct unspool_exception *exception,
                                                           struct target target)
{
    unspool_cursor_aim(context->cursor, &context->site, target.pad);
    unspool_jump_to_cursor((unspool_word)exception, (unspool_word)target.selector, context->cursor);
}

/* Examines the frame that the cursor has been moved to. */
UNSPOOL_INLINE bool unspool_arrive(struct _Unwind_Context *context)
{
    if (UNSPOOL_UNLIKELY(!unspool_cursor_can_resume(context->cursor)))
        context->found = (enum unspool_stop)UNSPOOL_MET_INTERRUPT;
    if (UNSPOOL_LIKELY(context->found == UNSPOOL_OK))
        context->found = unspool_cursor_examine(context->cursor, &context->site);
    return context->found == UNSPOOL_OK;
}

/* The first phase, from the cursor's frame on. Returns the exception's outcome. */
UNSPOOL_INLINE unspool_word unspool_search_frames(struct _Unwind_Context *context,
                                                  struct unspool_exception *exception,
                                                  struct unspool_cursor *cursor)
{
    bool comes_first = true;
    for (unspool_begin_context(context, cursor); unspool_arrive(context);) {
        struct target target;
        enum verdict verdict = unspool_judge(context, exception, &target);
        if (verdict != PASS && !unspool_cursor_is_whole(cursor))
            return UNSPOOL_LOST_REGISTER;
        if (verdict == CATCH && comes_first)
            unspool_land(context, exception, target);
        if (verdict == CATCH)
            return 0;
        /* The standard leaves open whether the stack is unwound, and a report needs it whole. */
        if (verdict == FORBID && unspool_terminate_handler == unspool_report_termination)
            return UNSPOOL_MET_NOEXCEPT;
        comes_first &= verdict == PASS;
        if (verdict < FORBID) {
            context->found = unspool_cursor_leave(cursor, &context->site);
            continue;
        }
        int reason = unspool_ask_personality(context, exception, UNSPOOL_UA_SEARCH_PHASE);
        if (reason == UNSPOOL_URC_HANDLER_FOUND)
            return exception->outcome;
        if (reason != UNSPOOL_URC_CONTINUE_UNWIND && context->found == UNSPOOL_OK)
            return UNSPOOL_PERSONALITY_FAILED;
    }
    /* Where a shortcut gave up, the cursor has not passed the hardware's frame. */
    if (context->found != UNSPOOL_PLANTED &&
        unspool_arch_is_exception_return(cursor->frame.reg[UNSPOOL_PC]))
        return UNSPOOL_MET_INTERRUPT;
    return unspool_conclude(&cursor->frame, context->found) ?: UNSPOOL_PLANTED;
}

#ifndef UNSPOOL_CURSOR_HEADER
/* The highest CFA that has a caller, on the stack that holds `sp`. */
UNSPOOL_INLINE unspool_word unspool_stack_limit(unspool_word sp)
{
    unspool_word left = unspool_ram_left(sp);
    unspool_word to_top = unspool_task_stack_top() - sp;
    return sp + (to_top <= left ? to_top - 1 : left);
}

/* Whether the shape's moves are all that it takes to reach the caller. */
UNSPOOL_INLINE bool unspool_can_leave(const struct unspool_shape *shape, const unspool_word *reg,
                                      unspool_word cfa, unspool_word limit)
{
    return unspool_shape_fits(shape, reg, cfa, limit) &&
           !(cfa < limit && unspool_arch_glimpse_interrupt(cfa, limit - cfa));
}

/* What a landing pad starts with: its address in the pc, and the preserved registers. */
struct unspool_stopover {
    unspool_word reg[UNSPOOL_PRESERVED_COLUMNS];
#if UNSPOOL_FLOATS
    unspool_word floats[UNSPOOL_FLOATS][UNSPOOL_FLOAT_WORDS];
#endif
};

extern const struct unspool_shortcut unspool_route_shortcut;
#endif

#endif
