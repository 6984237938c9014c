/* The full walk: it tracks every register, checks every return address, and uses no cache. */
#ifndef UNSPOOL_WALK_H
#define UNSPOOL_WALK_H

#include "ram.h"
#include "reader.h"

/* Never reported: the return address is one that an RTOS planted under a task's entry function. */
#define UNSPOOL_PLANTED ((enum unspool_stop)31)

/* Tells damage from a planted address, for a return address that follows no call. */
enum unspool_stop unspool_judge_return(unspool_finder *find, unspool_word pc);

/* Adds to `found`, a finder's result for a return address, the check that a call precedes it. */
UNSPOOL_INLINE enum unspool_stop unspool_check_return(enum unspool_stop found, unspool_finder *find,
                                                      unspool_word pc,
                                                      const struct unspool_rule *rule)
{
    if (UNSPOOL_LIKELY(found == UNSPOOL_OK)) {
        /* The return into a signal trampoline is planted too, but leads on. */
        if (UNSPOOL_LIKELY(unspool_arch_follows_call(pc, rule->code_start)) || rule->interrupts)
            return UNSPOOL_OK;
    } else if (found != UNSPOOL_NOT_A_CALL) {
        return found;
    }
    return unspool_judge_return(find, pc);
}

/* Whether a return address whose lookup gave `found` belongs in the trace. */
UNSPOOL_INLINE bool unspool_is_frame(enum unspool_stop found)
{
    return found != UNSPOOL_UNKNOWN_CODE && found != UNSPOOL_NOT_A_CALL && found != UNSPOOL_PLANTED;
}

/* Whether a frame, which is not interrupted, is only what an RTOS has put under a task's entry. */
UNSPOOL_INLINE bool unspool_is_under_task(const struct unspool_frame *frame, unspool_word task_top)
{
    return task_top != 0 && frame->reg[UNSPOOL_SP] == task_top &&
           !unspool_arch_has_stacked_registers(frame);
}

/* The reason to give for a walk that could not leave `frame`. */
UNSPOOL_INLINE enum unspool_stop unspool_conclude(const struct unspool_frame *frame,
                                                  enum unspool_stop stop)
{
    /* Start-up code in assembly has no table, but nothing can have called it. */
    if ((stop == UNSPOOL_NO_UNWIND_INFO || stop == UNSPOOL_LOST_REGISTER) &&
        unspool_is_stack_top(frame->reg[UNSPOOL_SP]))
        return UNSPOOL_COMPLETE;
    return stop == UNSPOOL_PLANTED ? UNSPOOL_COMPLETE : stop;
}

/* Sees each frame; false ends the walk. If `readable`, there is code at the frame's address. */
typedef bool unspool_visitor(void *context, const struct unspool_frame *frame, bool readable);

/* Walks from `frame`, which is left at the frame or the return address that ended the walk. */
enum unspool_stop unspool_walk(const struct unspool_reader *reader, struct unspool_frame *frame,
                               unspool_visitor *visit, void *context);

#endif
