#include "trace.h"

#include "memory.h"

enum unspool_stop unspool_follow_rule(unspool_finder *find, unspool_evaluator *evaluate,
                                      struct unspool_frame *frame)
{
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    unspool_word scratch[UNSPOOL_SHORT_COLUMNS];
    enum unspool_stop stop = find(frame->reg[UNSPOOL_PC], frame->interrupted, rule);
    if (!frame->interrupted)
        frame->known &= UNSPOOL_PRESERVED; /* steps do not keep it */
    if (stop == UNSPOOL_OK)
        stop = unspool_rule_apply(rule, evaluate, frame, scratch);
    if (stop == UNSPOOL_OK && !frame->interrupted &&
        frame->reg[UNSPOOL_SP] == unspool_task_stack_top())
        frame->reg[UNSPOOL_PC] = 0;
    return stop;
}
