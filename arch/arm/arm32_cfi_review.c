/* Checks .eh_frame against the instructions, where the compilers are known to get it wrong:
 *
 *     epilogues    GCC's in Thumb-1 and after `ldrd`, and clang's, move sp without saying so
 *     prologues    GCC's for Cortex-A15 and its kin call every register saved at the first store */
#include "../../core/arch.h"

#if UNSPOOL_ARM32
#include "arm32_flow.h"

enum {
    STEPS_AHEAD = 64
};

/* A register that is yet to be stored in its slot is not there. */
static void undo_late_stores(const struct unspool_flow *flow, struct unspool_rule *rule)
{
    for (unsigned column = UNSPOOL_LR; column < rule->columns; column++) {
        const struct unspool_flow_slot *slot = &flow->slot[column - UNSPOOL_LR];
        unspool_place place = rule->place[column];
        if (!unspool_is_saved_at_cfa(place) ||
            slot->address != unspool_flow_offset(rule->cfa, unspool_place_offset(place)) ||
            slot->value != unspool_column_place(column, 0))
            continue;
        rule->place[column] = UNSPOOL_SAME;
        if (column == UNSPOOL_LR)
            rule->place[UNSPOOL_PC] = UNSPOOL_ENTRY_PC;
    }
}

UNSPOOL_NOINLINE static enum unspool_stop look_ahead(unspool_word pc, unspool_word end,
                                                     struct unspool_rule *rule)
{
    union {
        struct unspool_flow flow;
        char room[UNSPOOL_FLOW_BYTES(UNSPOOL_COLUMNS)];
    } storage;
    struct unspool_flow *flow = &storage.flow;
    flow->columns = rule->columns;
    flow->low = rule->code_start;
    flow->high = end;
    flow->choices = 0;
    unspool_flow_start(flow, pc);

    enum unspool_transfer transfer = UNSPOOL_GOES_ON;
    for (unsigned left = STEPS_AHEAD; left != 0 && transfer <= UNSPOOL_JUMPS; left--) {
        transfer = unspool_arm32_decode(flow, NULL);
        if (transfer == UNSPOOL_JUMPS &&
            !unspool_flow_can_read(flow, unspool_arch_code_address(flow->pc), 2))
            transfer = UNSPOOL_TAIL_CALLS;
    }
    if (transfer == UNSPOOL_TAIL_CALLS)
        flow->value[UNSPOOL_PC] = flow->value[UNSPOOL_LR];
    if (transfer == UNSPOOL_RETURNS || transfer == UNSPOOL_TAIL_CALLS)
        return unspool_flow_returned(flow, rule) ? UNSPOOL_OK : UNSPOOL_UNPROVEN;
    undo_late_stores(flow, rule);
    return UNSPOOL_OK;
}

enum unspool_stop unspool_arch_review_cfi(unspool_word pc, bool interrupted, unspool_word end,
                                          struct unspool_rule *rule)
{
    if (rule->interrupts || rule->place[UNSPOOL_PC] == UNSPOOL_UNDEFINED)
        return UNSPOOL_OK;
    if (unspool_arm_is_handler(rule->code_start, end, pc, interrupted))
        return UNSPOOL_LOST_REGISTER;
    return interrupted ? look_ahead(pc, end, rule) : UNSPOOL_OK;
}
#endif
