#include "rule.h"

#include "ram.h"

#ifndef UNSPOOL_ARCH_STEPS
struct application {
    const struct unspool_rule *rule;
    unspool_evaluator *evaluate;
    const struct unspool_frame *frame;
    const unspool_word *cfa; /* NULL until it is known */
};

static enum unspool_stop resolve(const struct application *with, unspool_place place,
                                 unspool_word *value)
{
    unsigned base = unspool_place_base(place);
    unspool_word offset = unspool_place_offset(place);
    enum unspool_stop stop = UNSPOOL_OK;

    if (base >= UNSPOOL_FROM_COLUMN) {
        stop = unspool_frame_get(with->frame, base - UNSPOOL_FROM_COLUMN, value);
    } else if (base == UNSPOOL_FROM_CFA && with->cfa) {
        *value = *with->cfa;
    } else if (base == UNSPOOL_FROM_EXPRESSION && with->evaluate) {
        stop = with->evaluate(with->rule->origin + offset, with->frame, with->cfa, value);
        offset = 0;
    } else {
        stop = UNSPOOL_LOST_REGISTER;
    }
    if (stop != UNSPOOL_OK)
        return stop;

    *value += offset;
    if (place & UNSPOOL_PLACE_LOAD) {
        if (!unspool_stack_holds(*value, UNSPOOL_WORD))
            return UNSPOOL_BAD_STACK;
        *value = unspool_load_word(*value);
    }
    return UNSPOOL_OK;
}

enum unspool_stop unspool_rule_apply(const struct unspool_rule *rule, unspool_evaluator *evaluate,
                                     struct unspool_frame *frame, unspool_word *scratch)
{
    if (rule->place[UNSPOOL_PC] == UNSPOOL_UNDEFINED) {
        frame->reg[UNSPOOL_PC] = 0;
        frame->interrupted = false;
        return UNSPOOL_OK;
    }

    struct application with = {rule, evaluate, frame, NULL};
    unspool_word cfa;
    enum unspool_stop stop = resolve(&with, rule->cfa, &cfa);
    if (stop != UNSPOOL_OK)
        return stop;
    with.cfa = &cfa;

    unspool_word sp = frame->reg[UNSPOOL_SP];
    unspool_word known = frame->known & UNSPOOL_PRESERVED;
    for (unsigned column = 0; column < frame->columns; column++) {
        unspool_place place = rule->place[column];
        /* CFI often still names a slot that was popped, and that an interrupt has since reused. */
        bool popped = unspool_is_saved_at_cfa(place) && cfa + unspool_place_offset(place) < sp;
        if (place == UNSPOOL_SAME || popped) {
            if (column == UNSPOOL_PC)
                return !popped                     ? UNSPOOL_LOST_REGISTER
                       : unspool_ram_left(cfa - 1) ? UNSPOOL_STACK_ORDER
                                                   : UNSPOOL_BAD_STACK;
            scratch[column] = column == UNSPOOL_SP ? cfa : frame->reg[column];
            continue;
        }
        known |= UNSPOOL_BIT(column);
        stop = resolve(&with, place, &scratch[column]);
        if (stop == UNSPOOL_OK)
            continue;
        if (column <= UNSPOOL_SP || stop == UNSPOOL_NEEDS_FULL_WALK)
            return stop;
        known &= ~UNSPOOL_BIT(column);
    }

    /* A walk ends because the stack advances. Only an interrupt may lead to a lower stack. */
    if (scratch[UNSPOOL_SP] <= sp) {
        bool stays = scratch[UNSPOOL_SP] == sp && scratch[UNSPOOL_PC] != frame->reg[UNSPOOL_PC];
        if (!(stays || rule->interrupts) || ++frame->detours == 0)
            return UNSPOOL_STACK_ORDER;
    }

    frame->known = rule->interrupts ? known : known & UNSPOOL_PRESERVED;
    for (unsigned column = 0; column < frame->columns; column++)
        frame->reg[column] = frame->known >> column & 1 ? scratch[column] : UNSPOOL_POISON;
    frame->interrupted = rule->interrupts;
    return UNSPOOL_OK;
}
#endif
