/* A step is the part of a common rule that a backtrace needs, in 32 bits. The cache and the packed
 * table hold steps.
 *
 *     slot = base register + offset
 *     pc = [slot], CFA = slot + (1 + above) words;  or, in a leaf:  pc = lr, CFA = slot
 *     each frame pointer = [slot - distance words], unless the distance is 0
 *
 * The fields are unsigned and count whole words, so that even a damaged step cannot lead below its
 * base or to a misaligned address: one comparison makes it safe. */
#ifndef UNSPOOL_STEP_H
#define UNSPOOL_STEP_H

#include "rule.h"

typedef uint32_t unspool_step;

enum {
    UNSPOOL_STEP_PLAIN = 1,   /* based on sp, and not a leaf */
    UNSPOOL_STEP_SPECIAL = 2, /* based on a frame pointer, or a leaf */
    UNSPOOL_STEP_OFFSET_MASK = 0x10000 - UNSPOOL_WORD,
    UNSPOOL_STEP_LEAF = 1 << 16,
    UNSPOOL_STEP_BASE_SHIFT = 17, /* two bits: 0 for sp, else 1 + the frame pointer's number */
    /* Where calls push the return address, nothing lies above it, and that field has no bits. */
    UNSPOOL_STEP_DISTANCE_SHIFT = UNSPOOL_CALL_PUSHES ? 32 - 4 * UNSPOOL_FRAME_POINTERS : 19,
    UNSPOOL_STEP_DISTANCE_BITS = 4,
    UNSPOOL_STEP_ABOVE_SHIFT =
        UNSPOOL_STEP_DISTANCE_SHIFT + UNSPOOL_STEP_DISTANCE_BITS * UNSPOOL_FRAME_POINTERS,
    /* With neither of the two low bits, the rest is a stop reason or, from here up, says that the
     * frame needs its whole rule. */
    UNSPOOL_STEP_USE_RULE = 32 << 2
};

UNSPOOL_INLINE bool unspool_step_moves(unspool_step step)
{
    return step & (UNSPOOL_STEP_PLAIN | UNSPOOL_STEP_SPECIAL);
}

/* The step of a frame that ends the walk; with UNSPOOL_COMPLETE, of one that has no caller. The
 * step 0, as in an empty cache entry, says UNSPOOL_UNKNOWN_CODE. */
UNSPOOL_INLINE unspool_step unspool_stop_step(enum unspool_stop stop)
{
    return (unspool_step)(stop ^ UNSPOOL_UNKNOWN_CODE) << 2;
}

UNSPOOL_INLINE enum unspool_stop unspool_step_stop(unspool_step step)
{
    return (enum unspool_stop)(step >> 2 ^ UNSPOOL_UNKNOWN_CODE);
}

UNSPOOL_INLINE unsigned unspool_step_base(unspool_step step)
{
    return step >> UNSPOOL_STEP_BASE_SHIFT & 3;
}

UNSPOOL_INLINE unspool_word unspool_step_above(unspool_step step)
{
    return (1 + (UNSPOOL_CALL_PUSHES ? 0 : step >> UNSPOOL_STEP_ABOVE_SHIFT % 32)) * UNSPOOL_WORD;
}

UNSPOOL_INLINE unspool_word unspool_step_distance(unspool_step step, unsigned frame_pointer)
{
    unsigned shift = UNSPOOL_STEP_DISTANCE_SHIFT + UNSPOOL_STEP_DISTANCE_BITS * frame_pointer;
    return (step >> shift & ((1U << UNSPOOL_STEP_DISTANCE_BITS) - 1)) * UNSPOOL_WORD;
}

/* Whether `bytes` is a whole number of words that fits a field of `bits`. */
UNSPOOL_INLINE bool unspool_step_field_fits(unspool_word bytes, unsigned bits)
{
    return (bytes & ~((UNSPOOL_BIT(bits) - 1) * UNSPOOL_WORD)) == 0;
}

/* The step of a frame that is no leaf; `base` is as unspool_step_base(), and `above` counts the
 * bytes between the return address and the CFA. */
UNSPOOL_INLINE unspool_step unspool_step_make(unsigned base, unspool_word slot, unspool_word above)
{
    if (UNSPOOL_UNLIKELY((slot & ~(unspool_word)UNSPOOL_STEP_OFFSET_MASK) ||
                         !unspool_step_field_fits(above, 32 - UNSPOOL_STEP_ABOVE_SHIFT)))
        return UNSPOOL_STEP_USE_RULE;
    return (unspool_step)(slot + above * (UNSPOOL_BIT(UNSPOOL_STEP_ABOVE_SHIFT) / UNSPOOL_WORD)) +
           (base == 0 ? UNSPOOL_STEP_PLAIN
                      : UNSPOOL_STEP_SPECIAL + (base << UNSPOOL_STEP_BASE_SHIFT));
}

/* Adds that a frame pointer is saved `distance` bytes below the slot. */
UNSPOOL_INLINE unspool_step unspool_step_add_saved(unspool_step step, unsigned frame_pointer,
                                                   unspool_word distance)
{
    if (UNSPOOL_UNLIKELY(!unspool_step_moves(step) || distance == 0 ||
                         !unspool_step_field_fits(distance, UNSPOOL_STEP_DISTANCE_BITS)))
        return UNSPOOL_STEP_USE_RULE;
    unsigned shift = UNSPOOL_STEP_DISTANCE_SHIFT + UNSPOOL_STEP_DISTANCE_BITS * frame_pointer;
    return step + (unspool_step)(distance * (UNSPOOL_BIT(shift) / UNSPOOL_WORD));
}

UNSPOOL_INLINE unspool_step unspool_step_from_rule(const struct unspool_rule *rule)
{
    unspool_place pc = rule->place[UNSPOOL_PC];
    if (UNSPOOL_UNLIKELY(pc == UNSPOOL_UNDEFINED))
        return unspool_stop_step(UNSPOOL_COMPLETE);
    unsigned column = (uint8_t)rule->cfa - (unsigned)UNSPOOL_FROM_COLUMN;
    unsigned base = column == UNSPOOL_SP ? 0 : column - UNSPOOL_FP + 1;
    if (UNSPOOL_UNLIKELY((column != UNSPOOL_SP && base - 1 >= UNSPOOL_FRAME_POINTERS) ||
                         (rule->place[UNSPOOL_SP] | rule->interrupts)))
        return UNSPOOL_STEP_USE_RULE;

    unspool_word size = unspool_place_offset(rule->cfa);
    unspool_word slot = 0; /* from the CFA */
    unspool_step step = UNSPOOL_STEP_USE_RULE;
    if (UNSPOOL_LIKELY(unspool_is_saved_at_cfa(pc))) {
        slot = unspool_place_offset(pc);
        step = unspool_step_make(base, size + slot, -slot - UNSPOOL_WORD);
    } else if (pc == unspool_column_place(UNSPOOL_LR, 0) &&
               !(size & ~(unspool_word)UNSPOOL_STEP_OFFSET_MASK)) {
        step = (unspool_step)size | UNSPOOL_STEP_SPECIAL | UNSPOOL_STEP_LEAF |
               base << UNSPOOL_STEP_BASE_SHIFT;
    }

    for (unsigned i = 0; i < UNSPOOL_FRAME_POINTERS; i++) {
        unspool_place fp = rule->place[UNSPOOL_FP + i];
        if (fp != UNSPOOL_SAME)
            step = unspool_step_add_saved(
                step, i, unspool_is_saved_at_cfa(fp) ? slot - unspool_place_offset(fp) : 0);
    }
    return step;
}

/* The inverse, for a step that moves, into a cleared rule. */
UNSPOOL_INLINE void unspool_step_to_rule(unspool_step step, struct unspool_rule *rule)
{
    unspool_word above = 0;
    rule->place[UNSPOOL_PC] = unspool_column_place(UNSPOOL_LR, 0);
    if (!(step & UNSPOOL_STEP_LEAF)) {
        above = unspool_step_above(step);
        rule->place[UNSPOOL_PC] = unspool_memory_place(UNSPOOL_FROM_CFA, -above);
    }
    unsigned base = unspool_step_base(step);
    rule->cfa = unspool_column_place(base ? UNSPOOL_FP + base - 1 : UNSPOOL_SP,
                                     (step & UNSPOOL_STEP_OFFSET_MASK) + above);
    for (unsigned i = 0; i < UNSPOOL_FRAME_POINTERS; i++) {
        unspool_word distance = unspool_step_distance(step, i);
        if (distance != 0)
            rule->place[UNSPOOL_FP + i] = unspool_memory_place(UNSPOOL_FROM_CFA, -above - distance);
    }
}

#endif
