#include "shape.h"

#ifndef UNSPOOL_CURSOR_HEADER
/* The bits of a place that may vary when it is an aligned slot within 32 KiB under the CFA. */
#define SLOT_BITS ((unspool_place)(INT16_MAX & -UNSPOOL_WORD) << 8)
#define LOWEST_SLOT unspool_memory_place(UNSPOOL_FROM_CFA, (unspool_word)INT16_MIN)

struct builder {
    struct unspool_move *next;
    unspool_place lowest;
};

UNSPOOL_INLINE bool add_move(struct builder *builder, unspool_word to, unspool_place slot)
{
    if (UNSPOOL_UNLIKELY((slot & ~SLOT_BITS) != LOWEST_SLOT))
        return false;
    builder->next->to = (uint16_t)to;
    builder->next->from = (int16_t)(slot >> 8);
    builder->next++;
    if (slot < builder->lowest)
        builder->lowest = slot;
    return true;
}

UNSPOOL_INLINE bool add_columns(struct builder *builder, const struct unspool_rule *rule,
                                unsigned first, unsigned end)
{
#pragma GCC unroll 1
    for (unsigned column = first; column < end; column++) {
        unspool_place place = rule->place[column];
        if (place != UNSPOOL_SAME && !add_move(builder, column * UNSPOOL_WORD, place))
            return false;
    }
    return true;
}

UNSPOOL_INLINE bool add_floats(struct builder *builder, const struct unspool_rule *rule)
{
    unspool_word to = UNSPOOL_COLUMNS * UNSPOOL_WORD;
    for (unsigned column = UNSPOOL_COLUMNS; UNSPOOL_FLOATS && column < rule->columns; column++) {
        unspool_place place = rule->place[column];
        if (UNSPOOL_UNLIKELY(place != UNSPOOL_SAME)) {
            for (unspool_word at = 0; at < UNSPOOL_FLOAT_SIZE; at += UNSPOOL_WORD) {
                unspool_word offset = unspool_float_offset(place) + at;
                if (!add_move(builder, to + at, unspool_value_place((uint8_t)place, offset)))
                    return false;
            }
        }
        to += UNSPOOL_FLOAT_SIZE;
    }
    return true;
}

bool unspool_shape_from_rule(const struct unspool_rule *rule, struct unspool_shape *shape)
{
    struct builder builder = {shape->moves, UINT32_MAX};
    unsigned base = (uint8_t)rule->cfa - (unsigned)UNSPOOL_FROM_COLUMN;
    unspool_word size = unspool_place_offset(rule->cfa);
    shape->depth = 0;
    if ((base != UNSPOOL_SP && base - UNSPOOL_FP >= UNSPOOL_FRAME_POINTERS) || size > UINT16_MAX ||
        (rule->place[UNSPOOL_SP] | rule->interrupts))
        return false;

    if (!add_floats(&builder, rule) ||
        !add_columns(&builder, rule, UNSPOOL_SHORT_COLUMNS, UNSPOOL_PRESERVED_COLUMNS))
        return false;
    shape->short_at = (uint8_t)((char *)builder.next - (char *)shape);
    if (!add_columns(&builder, rule, UNSPOOL_FP, UNSPOOL_SHORT_COLUMNS) ||
        !add_move(&builder, 0, rule->place[UNSPOOL_PC]))
        return false;
    shape->size = (uint16_t)size;
    shape->base = (uint8_t)(base * UNSPOOL_WORD);
    shape->depth = (uint16_t)-unspool_place_offset(builder.lowest);
    return true;
}
#endif
