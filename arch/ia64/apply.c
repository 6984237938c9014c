/* Applies an IA-64 rule; places.h says what one holds. */
#include "../../core/arch.h"

#if UNSPOOL_IA64
#include "../../core/ram.h"
#include "image.h"
#include "registers.h"

enum {
    FIRST_ROTATING_PREDICATE = 16,
    ROTATING_PREDICATES = 48,
    NAT_EXPONENT = 0x1fffe
};

struct application {
    const struct unspool_frame *frame;
    unspool_word psp;
    unspool_word spilled_nats; /* the primary unat */
};

/* With `as_float`, gives the address of a floating-point register's image. */
static enum unspool_stop resolve(const struct application *with, unspool_place place, bool as_float,
                                 struct unspool_ia64_value *value)
{
    unsigned base = unspool_place_base(place);
    unspool_word offset = unspool_place_offset(place);
    value->nat = 0;
    if (place & UNSPOOL_PLACE_LOAD) {
        unspool_word address =
            offset + (base == UNSPOOL_FROM_CFA ? with->psp : with->frame->reg[UNSPOOL_SP]);
        if (!unspool_stack_holds(address, UNSPOOL_WORD << as_float))
            return UNSPOOL_BAD_STACK;
        value->bits = as_float ? address : unspool_load_word(address);
        value->nat = with->spilled_nats >> unspool_ia64_nat_bit(address) & 1;
        return UNSPOOL_OK;
    }
    if (base == UNSPOOL_IA64_FROM_FR) {
        enum unspool_stop stop = unspool_ia64_find_fr(with->frame, (unsigned)offset, &value->bits);
        if (stop == UNSPOOL_OK && !as_float) {
            value->nat = unspool_load_word(value->bits + UNSPOOL_WORD) == NAT_EXPONENT;
            value->bits = unspool_load_word(value->bits);
        }
        return stop;
    }
    if (as_float)
        return UNSPOOL_LOST_REGISTER;
    if (base == UNSPOOL_IA64_FROM_GR)
        return unspool_ia64_read_gr(with->frame, (unsigned)offset, value);
    if (base == UNSPOOL_IA64_FROM_BR)
        return unspool_ia64_read_br(with->frame, (unsigned)offset, &value->bits);
    value->bits = 0;
    enum unspool_stop stop =
        unspool_frame_get(with->frame, base - UNSPOOL_FROM_COLUMN, &value->bits);
    value->bits += offset;
    return stop;
}

/* Leaves `*word` alone if the place is UNSPOOL_SAME. */
UNSPOOL_NOINLINE static enum unspool_stop resolve_word(const struct application *with,
                                                       unspool_place place, unspool_word *word)
{
    struct unspool_ia64_value value;
    if (place == UNSPOOL_SAME)
        return UNSPOOL_OK;
    enum unspool_stop stop = resolve(with, place, false, &value);
    if (stop == UNSPOOL_OK)
        *word = value.bits;
    return stop;
}

/* Puts the caller's preserved registers in `scratch`, for `columns`; returns those that are lost.
 */
static unspool_word recover(struct application *with, const struct unspool_rule *rule,
                            unspool_word columns, unspool_word *scratch)
{
    unspool_word lost = 0;
    unspool_word nats = with->frame->reg[UNSPOOL_IA64_NAT];
    with->spilled_nats = with->frame->reg[UNSPOOL_IA64_UNAT];
    resolve_word(with, rule->place[UNSPOOL_IA64_NAT], &with->spilled_nats);
    while (columns != 0) {
        unsigned column = unspool_ia64_take_column(&columns);
        scratch[column] = with->frame->reg[column];
        if (column == UNSPOOL_IA64_NAT || rule->place[column] == UNSPOOL_SAME) {
            lost |= ~with->frame->known & UNSPOOL_BIT(column);
            continue;
        }
        struct unspool_ia64_value value;
        if (resolve(with, rule->place[column], column >= UNSPOOL_IA64_F2, &value) != UNSPOOL_OK) {
            lost |= UNSPOOL_BIT(column);
            value.bits = UNSPOOL_POISON;
        }
        scratch[column] = value.bits;
        unsigned number = column - UNSPOOL_IA64_R4 + 4;
        if (number - 4 < 4)
            nats = (nats & ~UNSPOOL_BIT(number)) | value.nat << number;
    }
    scratch[UNSPOOL_IA64_NAT] = nats;
    return lost;
}

struct old_store {
    unspool_word bsp, top, rnat;
};

/* Leaves `old->bsp` at the frame's own, unless the function is running on another store. */
static enum unspool_stop find_old_store(const struct application *with,
                                        const struct unspool_rule *rule, struct old_store *old)
{
    enum unspool_stop stop = resolve_word(with, rule->place[UNSPOOL_IA64_BSP], &old->bsp);
    old->top = old->bsp;
    old->rnat = 0;
    if (stop == UNSPOOL_OK)
        stop = resolve_word(with, rule->place[UNSPOOL_IA64_BSPSTORE], &old->top);
    if (stop == UNSPOOL_OK)
        stop = resolve_word(with, rule->place[UNSPOOL_IA64_RNAT], &old->rnat);
    if (stop == UNSPOOL_OK && old->bsp - old->top >= UNSPOOL_IA64_MOST_DIRTY_BYTES)
        return UNSPOOL_STACK_ORDER;
    return stop;
}

/* A walk ends because one of the stacks advances inside RAM; the detours are counted. */
static bool advances(struct unspool_frame *frame, unspool_word sp, unspool_word bsp)
{
    return (bsp < frame->reg[UNSPOOL_IA64_BSP] && unspool_ram_left(bsp) != 0) ||
           (sp > frame->reg[UNSPOOL_SP] && unspool_ram_left(sp - 1) != 0) || ++frame->detours != 0;
}

static enum unspool_stop return_to_caller(struct application *with, const struct unspool_rule *rule,
                                          struct unspool_frame *frame, unspool_word bsp,
                                          unspool_word *scratch)
{
    unspool_word pc = 0, pfs = 0;
    unspool_place pfs_place = rule->place[UNSPOOL_IA64_CFM];
    if (pfs_place == UNSPOOL_SAME)
        pfs_place = unspool_column_place(UNSPOOL_IA64_PFS, 0);
    enum unspool_stop stop = resolve_word(with, rule->place[UNSPOOL_PC], &pc);
    if (stop == UNSPOOL_OK)
        stop = resolve_word(with, pfs_place, &pfs);
    if (stop != UNSPOOL_OK)
        return stop;

    bool switched = bsp != frame->reg[UNSPOOL_IA64_BSP];
    bsp = unspool_ia64_before(bsp, unspool_ia64_locals(pfs));
    if (switched ? ++frame->detours == 0
                 : (unspool_signed)(with->psp - frame->reg[UNSPOOL_SP]) < 0 ||
                       !advances(frame, with->psp, bsp))
        return UNSPOOL_STACK_ORDER;

    unspool_word changed = rule->origin & UNSPOOL_FIRST_COLUMNS(frame->columns) &
                           ~UNSPOOL_FIRST_COLUMNS(UNSPOOL_SHORT_COLUMNS);
    if (UNSPOOL_UNLIKELY(changed != 0)) {
        frame->known = (frame->known | changed) & ~recover(with, rule, changed, scratch);
        for (changed |= UNSPOOL_BIT(UNSPOOL_IA64_NAT); changed != 0;) {
            unsigned column = unspool_ia64_take_column(&changed);
            frame->reg[column] = scratch[column];
        }
    }
    frame->known &= UNSPOOL_PRESERVED;
    frame->interrupted = false;
    frame->reg[UNSPOOL_PC] = pc;
    frame->reg[UNSPOOL_SP] = with->psp;
    frame->reg[UNSPOOL_IA64_BSP] = bsp;
    frame->reg[UNSPOOL_IA64_CFM] = pfs;
    return UNSPOOL_OK;
}

static enum unspool_stop leave_interruption(struct unspool_frame *frame)
{
    unspool_word context = frame->reg[UNSPOOL_SP] + UNSPOOL_IA64_SCRATCH_AREA;
    if (!unspool_stack_holds(context, UNSPOOL_WORD * UNSPOOL_IA64_CONTEXT_WORDS))
        return UNSPOOL_BAD_STACK;
    if (++frame->detours == 0)
        return UNSPOOL_STACK_ORDER;
    unspool_ia64_enter_context(frame, context);
    return UNSPOOL_OK;
}

static enum unspool_stop apply(const struct unspool_rule *rule, struct unspool_frame *frame,
                               unspool_word *scratch)
{
    if (rule->place[UNSPOOL_PC] == UNSPOOL_UNDEFINED) {
        frame->reg[UNSPOOL_PC] = 0;
        frame->interrupted = false;
        return UNSPOOL_OK;
    }
    if (!unspool_ia64_is_marker(frame->reg[UNSPOOL_IA64_CFM]))
        return UNSPOOL_STACK_ORDER;

    struct application with = {frame, 0, 0};
    enum unspool_stop stop = UNSPOOL_OK;
    if ((uint8_t)rule->cfa == UNSPOOL_FROM_COLUMN + UNSPOOL_SP) {
        with.psp = frame->reg[UNSPOOL_SP] + unspool_place_offset(rule->cfa);
    } else {
        stop = resolve_word(&with, rule->cfa, &with.psp);
        if (stop == UNSPOOL_OK && !unspool_stack_holds(with.psp - UNSPOOL_WORD, UNSPOOL_WORD))
            stop = UNSPOOL_BAD_STACK;
    }

    unspool_word bsp = frame->reg[UNSPOOL_IA64_BSP];
    struct old_store old = {bsp, 0, 0};
    if (UNSPOOL_UNLIKELY(rule->place[UNSPOOL_IA64_BSP] != UNSPOOL_SAME) && stop == UNSPOOL_OK)
        stop = find_old_store(&with, rule, &old);
    if (stop == UNSPOOL_OK)
        stop = rule->interrupts ? leave_interruption(frame)
                                : return_to_caller(&with, rule, frame, old.bsp, scratch);
    if (UNSPOOL_UNLIKELY(old.bsp != bsp) && stop == UNSPOOL_OK) {
        unspool_word dirty = unspool_ia64_registers_between(old.top, old.bsp);
        unspool_ia64_add_store(frame, old.top, old.rnat, unspool_ia64_before(bsp, dirty));
    }
    return stop;
}

/* `pr` is saved as if its predicates had not rotated; the descriptors name them as they have. */
UNSPOOL_NOINLINE static enum unspool_stop apply_predicated(struct unspool_frame *frame,
                                                           unspool_word *scratch)
{
    unspool_word pr = 0;
    enum unspool_stop stop = unspool_frame_get(frame, UNSPOOL_IA64_PR, &pr);
    unspool_word turn = unspool_ia64_pr_rotation(frame->reg[UNSPOOL_IA64_CFM]);
    if (stop != UNSPOOL_OK || turn >= ROTATING_PREDICATES)
        return stop != UNSPOOL_OK ? stop : UNSPOOL_STACK_ORDER;
    unspool_word rotating = pr >> FIRST_ROTATING_PREDICATE;
    rotating = rotating >> turn | rotating << (ROTATING_PREDICATES - turn);
    pr = rotating << FIRST_ROTATING_PREDICATE | (uint16_t)pr | 1;

    UNSPOOL_RULE(rule, UNSPOOL_COLUMNS);
    struct unspool_ia64_procedure procedure;
    stop = unspool_ia64_find(frame->reg[UNSPOOL_PC], frame->interrupted, rule, pr, &procedure);
    return stop != UNSPOOL_OK ? stop : apply(rule, frame, scratch);
}

enum unspool_stop unspool_rule_apply(const struct unspool_rule *rule, unspool_evaluator *evaluate,
                                     struct unspool_frame *frame, unspool_word *scratch)
{
    (void)evaluate;
    return UNSPOOL_UNLIKELY(rule->cfa == UNSPOOL_FROM_EXPRESSION) ? apply_predicated(frame, scratch)
                                                                  : apply(rule, frame, scratch);
}
#endif
