/* A rule says how to get the caller's registers at one address. Every table format decodes to it.
 *
 *     CFA = place(cfa)          the frame's base; also the caller's sp, unless place[SP] is set
 *     caller's column = place(place[column])
 *     place(p) = base(p) + offset(p), loaded from memory if p says so */
#ifndef UNSPOOL_RULE_H
#define UNSPOOL_RULE_H

#include "frame.h"

/* Bits 0-6: the base. Bit 7: load. Bits 8-31: a signed offset. */
typedef uint32_t unspool_place;

enum unspool_base {
    UNSPOOL_SAME,      /* the callee left the register alone */
    UNSPOOL_UNDEFINED, /* it is gone; for pc, there is no caller */
    UNSPOOL_FROM_CFA,
    UNSPOOL_FROM_EXPRESSION, /* the offset leads from `origin` to a DWARF expression */
    UNSPOOL_FROM_COLUMN      /* plus the column's number */
};

enum {
    UNSPOOL_PLACE_LOAD = 0x80,
    UNSPOOL_PLACE_LIMIT = 1 << 23
};

struct unspool_rule {
    unspool_word code_start; /* code can be read from here to the address that was looked up */
    unspool_word origin;
    uint8_t columns; /* how many places there are; the one who asks sets it */
    bool interrupts; /* the caller did not call: it was interrupted */
    unspool_place cfa;
    unspool_place place[];
};

/* Declares `name`, a pointer to a rule on the stack with room for `count` columns. */
#define UNSPOOL_RULE(name, count)                                                                  \
    union {                                                                                        \
        struct unspool_rule rule;                                                                  \
        char room[sizeof(struct unspool_rule) + (count) * sizeof(unspool_place)];                  \
    } name##_storage;                                                                              \
    struct unspool_rule *const name = &name##_storage.rule;                                        \
    name->columns = (count)

UNSPOOL_INLINE bool unspool_offset_fits(unspool_word offset)
{
    return offset + UNSPOOL_PLACE_LIMIT < 2 * (unspool_word)UNSPOOL_PLACE_LIMIT;
}

UNSPOOL_INLINE unspool_place unspool_value_place(unsigned base, unspool_word offset)
{
    return (uint32_t)offset << 8 | base;
}

UNSPOOL_INLINE unspool_place unspool_memory_place(unsigned base, unspool_word offset)
{
    return unspool_value_place(base | UNSPOOL_PLACE_LOAD, offset);
}

UNSPOOL_INLINE unspool_place unspool_column_place(unsigned column, unspool_word offset)
{
    return unspool_value_place(UNSPOOL_FROM_COLUMN + column, offset);
}

UNSPOOL_INLINE unsigned unspool_place_base(unspool_place place)
{
    return place & (UNSPOOL_PLACE_LOAD - 1);
}

UNSPOOL_INLINE unspool_word unspool_place_offset(unspool_place place)
{
    return (unspool_word)(unspool_signed)((int32_t)place >> 8);
}

UNSPOOL_INLINE bool unspool_is_saved_at_cfa(unspool_place place)
{
    return (uint8_t)place == (UNSPOOL_FROM_CFA | UNSPOOL_PLACE_LOAD);
}

UNSPOOL_INLINE void unspool_rule_clear(struct unspool_rule *rule)
{
    rule->interrupts = false;
    rule->cfa = UNSPOOL_UNDEFINED;
    for (unsigned column = 0; column < rule->columns; column++)
        rule->place[column] = UNSPOOL_SAME;
}

/* Where the CFA and the return address are at a function's first instruction. */
#define UNSPOOL_ENTRY_CFA unspool_column_place(UNSPOOL_SP, UNSPOOL_CALL_PUSHES ? UNSPOOL_WORD : 0)
#define UNSPOOL_ENTRY_PC                                                                           \
    (UNSPOOL_CALL_PUSHES ? unspool_memory_place(UNSPOOL_FROM_CFA, -UNSPOOL_WORD)                   \
                         : unspool_column_place(UNSPOOL_LR, 0))

/* Evaluates the expression at `address`, with `cfa` on its stack unless that is NULL. */
typedef enum unspool_stop unspool_evaluator(unspool_word address, const struct unspool_frame *frame,
                                            const unspool_word *cfa, unspool_word *result);

/* Turns `frame` into its caller's. `evaluate` may be NULL for formats without expressions.
 * `scratch` holds a word for each column. After a failure, pc and sp are as they were. A frame
 * with no caller leaves pc at 0. */
enum unspool_stop unspool_rule_apply(const struct unspool_rule *rule, unspool_evaluator *evaluate,
                                     struct unspool_frame *frame, unspool_word *scratch);

#endif
