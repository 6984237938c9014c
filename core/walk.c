#include "walk.h"

enum unspool_stop unspool_judge_return(unspool_finder *find, unspool_word pc)
{
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    bool is_entry = find(pc, true, rule) == UNSPOOL_OK &&
                    rule->place[UNSPOOL_PC] == UNSPOOL_ENTRY_PC && rule->cfa == UNSPOOL_ENTRY_CFA;
    return is_entry ? UNSPOOL_PLANTED : UNSPOOL_NOT_A_CALL;
}

static enum unspool_stop examine(unspool_finder *find, unspool_word pc, bool interrupted,
                                 struct unspool_rule *rule)
{
    enum unspool_stop found = find(pc, interrupted, rule);
    return interrupted ? found : unspool_check_return(found, find, pc, rule);
}

/* A call through a bad pointer faults before any instruction runs, as at a function's entry. */
static enum unspool_stop find_wild_rule(const struct unspool_reader *reader,
                                        const struct unspool_frame *frame,
                                        struct unspool_rule *rule)
{
    unspool_word caller = frame->reg[UNSPOOL_LR];
    if (UNSPOOL_CALL_PUSHES) {
        if (!unspool_stack_holds(frame->reg[UNSPOOL_SP], UNSPOOL_WORD))
            return UNSPOOL_UNKNOWN_CODE;
        caller = unspool_load_word(frame->reg[UNSPOOL_SP]);
    }
    if (!unspool_arch_is_exception_return(caller) &&
        (examine(reader->find, caller, false, rule) != UNSPOOL_OK ||
         !unspool_arch_was_called(frame, caller, reader)))
        return UNSPOOL_UNKNOWN_CODE;
    unspool_rule_clear(rule);
    rule->cfa = UNSPOOL_ENTRY_CFA;
    rule->place[UNSPOOL_PC] = UNSPOOL_ENTRY_PC;
    return UNSPOOL_OK;
}

enum unspool_stop unspool_walk(const struct unspool_reader *reader, struct unspool_frame *frame,
                               unspool_visitor *visit, void *context)
{
    UNSPOOL_RULE(rule, UNSPOOL_COLUMNS);
    unspool_word scratch[UNSPOOL_COLUMNS];
    unspool_word task_top = unspool_task_stack_top();
    enum unspool_stop stop = UNSPOOL_OK;

    for (bool first = true; stop == UNSPOOL_OK; first = false) {
        if (!frame->interrupted) {
            if (unspool_arch_is_outermost(frame->reg[UNSPOOL_PC]) ||
                (unspool_is_under_task(frame, task_top) && !first))
                return UNSPOOL_COMPLETE;
            if (unspool_arch_is_exception_return(frame->reg[UNSPOOL_PC]))
                stop = unspool_arch_leave_exception(frame);
            if (stop != UNSPOOL_OK)
                break;
        }

        stop = examine(reader->find, frame->reg[UNSPOOL_PC], frame->interrupted, rule);
        if (!first && !frame->interrupted && !unspool_is_frame(stop))
            break;
        if (!visit(context, frame, stop == UNSPOOL_OK))
            return UNSPOOL_BUFFER_FULL;

        if (stop == UNSPOOL_UNKNOWN_CODE && frame->interrupted)
            stop = find_wild_rule(reader, frame, rule);
        unspool_word callee = unspool_lookup_address(frame->reg[UNSPOOL_PC], frame->interrupted);
        if (stop == UNSPOOL_OK)
            stop = unspool_rule_apply(rule, reader->evaluate, frame, scratch);
        if (stop == UNSPOOL_OK)
            unspool_arch_reveal_interrupt(frame, callee, reader);
    }
    return unspool_conclude(frame, stop);
}
