#include "walk.h"

#include "trace.h"

enum unspool_stop unspool_judge_return(unspool_finder *find, unspool_word pc)
{
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    bool is_entry = find(pc, true, rule) == UNSPOOL_OK && rule->cfa == UNSPOOL_ENTRY_CFA &&
                    rule->place[UNSPOOL_PC] == UNSPOOL_ENTRY_PC;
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
                (task_top != 0 && frame->reg[UNSPOOL_SP] == task_top && !first))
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

struct collection {
    uintptr_t *pcs;
    size_t count, max;
};

static bool collect(void *context, const struct unspool_frame *frame, bool readable)
{
    struct collection *into = context;
    (void)readable;
    if (into->count == into->max)
        return false;
    into->pcs[into->count++] = unspool_arch_code_address(frame->reg[UNSPOOL_PC]);
    return true;
}

size_t unspool_trace_from(const struct unspool_reader *reader, uintptr_t *pcs, size_t max,
                          enum unspool_stop *why, struct unspool_frame *frame)
{
    struct collection into = {pcs, 0, max};
    enum unspool_stop stop = unspool_walk(reader, frame, collect, &into);
    if (why)
        *why = stop;
    return into.count;
}

#ifndef UNSPOOL_SNAPSHOT
UNSPOOL_FROM_ASSEMBLY size_t unspool_trace_fully(uintptr_t *pcs, size_t max, enum unspool_stop *why,
                                                 struct unspool_frame *frame)
{
    unspool_frame_at_call(frame, UNSPOOL_COLUMNS);
    return unspool_trace_from(unspool_chosen_reader, pcs, max, why, frame);
}
#endif

#ifdef UNSPOOL_SNAPSHOT
#define PACKED_READER (&unspool_packed_reader)
#else
#define PACKED_READER unspool_chosen_reader /* naming it would link it into every firmware */
#endif

enum unspool_stop unspool_trace_review(enum unspool_stop stop, const struct unspool_trace *trace,
                                       const uintptr_t *end)
{
    const struct unspool_frame *frame = &trace->frame;
    if (stop != UNSPOOL_COMPLETE)
        return stop > UNSPOOL_NO_UNWIND_INFO ? UNSPOOL_RETRACE : unspool_conclude(frame, stop);
    if (frame->reg[UNSPOOL_PC] != 0 || end == trace->pcs ||
        frame->reg[UNSPOOL_SP] == unspool_task_stack_top())
        return stop;
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    unspool_word last = (unspool_word)end[-1];
    /* The stored address has lost its mode bit. */
    bool follows_call =
        PACKED_READER->find(last, false, rule) == UNSPOOL_OK &&
        (unspool_arch_follows_call(last | (UNSPOOL_CODE_ALIGN_BITS == 1), rule->code_start) ||
         unspool_arch_follows_call(last, rule->code_start));
    return follows_call ? stop : UNSPOOL_RETRACE;
}
