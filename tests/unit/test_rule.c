/* Checked reads, applying a rule, and steps. */
#include "../../core/ram.h"
#include "../../core/step.h"
#include "unit.h"

static struct unspool_frame frame;

static enum unspool_stop apply(unspool_place cfa, unspool_place pc, unspool_place fp,
                               bool interrupts)
{
    UNSPOOL_RULE(rule, UNSPOOL_COLUMNS);
    unspool_word scratch[UNSPOOL_COLUMNS];
    unspool_rule_clear(rule);
    rule->cfa = cfa;
    rule->place[UNSPOOL_PC] = pc;
    rule->place[UNSPOOL_FP] = fp;
    rule->interrupts = interrupts;
    return unspool_rule_apply(rule, NULL, &frame, scratch);
}

TEST(reads_keep_to_stated_ram)
{
    EXPECT(unspool_stack_holds(stack_at(0), UNSPOOL_WORD), true);
    EXPECT(unspool_stack_holds(stack_at(-1), UNSPOOL_WORD), false);
    EXPECT(unspool_stack_holds(stack_at(0) + 1, UNSPOOL_WORD), false);
    EXPECT(unspool_stack_holds(stack_at(UNIT_STACK_WORDS - 1), UNSPOOL_WORD), true);
    EXPECT(unspool_stack_holds(stack_at(UNIT_STACK_WORDS - 1), 2 * UNSPOOL_WORD), false);
    EXPECT(unspool_ram_left(stack_at(UNIT_STACK_WORDS)), 0);
    EXPECT(unspool_ram_left(UNSPOOL_WORD_MAX), 0);
}

TEST(a_rule_gives_the_callers_registers)
{
    unit_frame(&frame);
    EXPECT(apply(FROM_SP(4 * W), SAVED_AT(-W), SAVED_AT(-3 * W), false), UNSPOOL_OK);
    EXPECT(frame.reg[UNSPOOL_SP], stack_at(20));
    EXPECT(frame.reg[UNSPOOL_PC], STACK_MARK(19));
    EXPECT(frame.reg[UNSPOOL_FP], STACK_MARK(17));
    EXPECT(frame.reg[UNSPOOL_FP + 1], REGISTER_MARK(UNSPOOL_FP + 1));
    EXPECT(frame.interrupted, false);
    EXPECT(frame.known, UNSPOOL_PRESERVED);
}

TEST(places_read_the_callees_registers)
{
    unit_frame(&frame);
    EXPECT(apply(FROM_SP(2 * W), FROM_FP(0), unspool_column_place(UNSPOOL_PC, 0), false),
           UNSPOOL_OK);
    EXPECT(frame.reg[UNSPOOL_PC], REGISTER_MARK(UNSPOOL_FP));
    EXPECT(frame.reg[UNSPOOL_FP], REGISTER_MARK(UNSPOOL_PC));
}

TEST(a_slot_below_sp_has_been_popped)
{
    unit_frame(&frame);
    EXPECT(apply(FROM_SP(W), SAVED_AT(-W), SAVED_AT(-2 * W), false), UNSPOOL_OK);
    EXPECT(frame.reg[UNSPOOL_FP], REGISTER_MARK(UNSPOOL_FP));
}

TEST(a_lost_register_stops_only_the_frame_that_needs_it)
{
    unit_frame(&frame);
    EXPECT(apply(FROM_SP(W), SAVED_AT(-W), UNSPOOL_UNDEFINED, false), UNSPOOL_OK);
    EXPECT(apply(FROM_FP(W), SAVED_AT(-W), UNSPOOL_SAME, false), UNSPOOL_LOST_REGISTER);
    EXPECT(frame.reg[UNSPOOL_SP], stack_at(17));
    frame.columns = UNSPOOL_SHORT_COLUMNS;
    EXPECT(apply(unspool_column_place(UNSPOOL_SHORT_COLUMNS, 0), SAVED_AT(-W), UNSPOOL_SAME, false),
           UNSPOOL_NEEDS_FULL_WALK);
}

TEST(the_stack_must_advance_inside_ram)
{
    unit_frame(&frame);
    EXPECT(apply(FROM_SP(UNIT_STACK_WORDS * W), SAVED_AT(-W), UNSPOOL_SAME, false),
           UNSPOOL_BAD_STACK);
    EXPECT(apply(FROM_SP(2 * W + 1), SAVED_AT(-W), UNSPOOL_SAME, false), UNSPOOL_BAD_STACK);
    EXPECT(apply(FROM_SP(-2 * W), SAVED_AT(4 * W), UNSPOOL_SAME, false), UNSPOOL_STACK_ORDER);
    EXPECT(apply(FROM_SP(0), SAVED_AT(-W), UNSPOOL_SAME, false), UNSPOOL_STACK_ORDER);
    EXPECT(apply(FROM_SP(-2 * W), SAVED_AT(4 * W), UNSPOOL_SAME, true), UNSPOOL_OK);
    EXPECT(frame.interrupted, true);
}

TEST(a_cycle_of_interrupts_ends)
{
    unit_frame(&frame);
    unsigned steps = 0;
    while (steps < 1000 && apply(FROM_SP(0), SAVED_AT(0), UNSPOOL_SAME, true) == UNSPOOL_OK)
        steps++;
    EXPECT(steps, UINT8_MAX);
}

TEST(an_undefined_return_address_ends_the_walk)
{
    unit_frame(&frame);
    EXPECT(apply(UNSPOOL_UNDEFINED, UNSPOOL_UNDEFINED, UNSPOOL_SAME, false), UNSPOOL_OK);
    EXPECT(unspool_arch_is_outermost(frame.reg[UNSPOOL_PC]), true);
}

TEST(a_step_says_what_its_rule_says_or_declines)
{
    static const int sizes[] = {0, W, 6 * W, 6 * W + 2, 500 * W, 0x10000, 0x10000 + W, -W};
    static const int slots[] = {-W, -2 * W, -17 * W, -20 * W, -600 * W, -W - 1, 0, W};
    const unspool_place bases[] = {FROM_SP(0), FROM_FP(0), FROM_FP(0) | UNSPOOL_PLACE_LOAD,
                                   unspool_column_place(UNSPOOL_SHORT_COLUMNS, 0)};
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    UNSPOOL_RULE(back, UNSPOOL_SHORT_COLUMNS);
    unsigned made = 0;
    for (unsigned i = 0; i < 4 * 8 * 9 * 9; i++) {
        unsigned pc = i / 32 % 9;
        unsigned fp = i / 32 / 9;
        unspool_rule_clear(rule);
        rule->cfa = bases[i % 4] + unspool_value_place(0, (unspool_word)sizes[i / 4 % 8]);
        rule->place[UNSPOOL_PC] =
            pc < 8 ? SAVED_AT(slots[pc]) : unspool_column_place(UNSPOOL_LR, 0);
        rule->place[UNSPOOL_FP] = fp < 8 ? SAVED_AT(slots[fp]) : UNSPOOL_SAME;
        unspool_step step = unspool_step_from_rule(rule);
        if (!unspool_step_moves(step)) {
            EXPECT(step, UNSPOOL_STEP_USE_RULE);
            continue;
        }
        made++;
        unspool_rule_clear(back);
        unspool_step_to_rule(step, back);
        EXPECT(back->cfa, rule->cfa);
        EXPECT(back->place[UNSPOOL_PC], rule->place[UNSPOOL_PC]);
        EXPECT(back->place[UNSPOOL_FP], rule->place[UNSPOOL_FP]);
    }
    /* Where calls push, a step has the return address in one place only. */
    EXPECT(made > (UNSPOOL_CALL_PUSHES ? 25 : 50), true);
}
