/* How an IA-64 rule fills in a struct unspool_rule.
 *
 *     cfa                   psp, the caller's sp; a base of UNSPOOL_FROM_EXPRESSION says that the
 *                           rule depends on predicates, and must be decoded again with them
 *     place[PC], [CFM]      where rp and ar.pfs are
 *     place[BSP], [BSPSTORE], [RNAT]
 *                           where a function that switches backing stores has saved ar.bsp,
 *                           ar.bspstore and ar.rnat
 *     place[NAT]            the primary unat: the NaT bits of what was spilled to memory
 *     origin                a bit for each column whose place may not be UNSPOOL_SAME
 *     interrupts            a struct unspool_ia64_context at sp + 16 holds the caller */
#ifndef UNSPOOL_IA64_PLACES_H
#define UNSPOOL_IA64_PLACES_H

#include "../../core/rule.h"

/* Bases whose offset is a register's number. */
enum {
    UNSPOOL_IA64_FROM_GR = UNSPOOL_FROM_COLUMN + UNSPOOL_COLUMNS,
    UNSPOOL_IA64_FROM_FR,
    UNSPOOL_IA64_FROM_BR
};

enum {
    UNSPOOL_IA64_BSPSTORE = UNSPOOL_IA64_STORES,
    UNSPOOL_IA64_RNAT
};

enum {
    UNSPOOL_IA64_FIRST_STACKED = 32,
    UNSPOOL_IA64_SCRATCH_AREA = 16, /* above sp, and the callee's to use */
    UNSPOOL_IA64_BUNDLE = 16
};

#define UNSPOOL_IA64_COLUMN_RANGE(first, count) ((UNSPOOL_BIT(count) - 1) << (first))

UNSPOOL_INLINE unspool_place unspool_ia64_in_gr(unspool_word number)
{
    return unspool_value_place(UNSPOOL_IA64_FROM_GR, number);
}

/* Two places at a time: a whole rule has many. */
UNSPOOL_INLINE void unspool_ia64_clear_rule(struct unspool_rule *rule)
{
    typedef uint64_t __attribute__((may_alias)) pair;
    _Static_assert(offsetof(struct unspool_rule, place) % sizeof(pair) == 0, "aligned for pairs");
    pair *places = (pair *)rule->place;
    for (unspool_word pairs = (rule->columns + 1U) / 2; pairs > 0; pairs--)
        *places++ = 0;
    rule->origin = 0;
    rule->interrupts = false;
}

/* The column of a preserved floating-point register, or UNSPOOL_NO_COLUMN. */
UNSPOOL_INLINE unsigned unspool_ia64_float_column(unsigned number)
{
    if (number - 2 < 4)
        return UNSPOOL_IA64_F2 + number - 2;
    return number - 16 < 16 ? UNSPOOL_IA64_F2 + 4 + number - 16 : UNSPOOL_NO_COLUMN;
}

/* Removes the lowest bit from `*columns`, and returns its number. */
UNSPOOL_INLINE unsigned unspool_ia64_take_column(unspool_word *columns)
{
    unspool_word below = *columns - 1;
    unsigned column = (unsigned)__builtin_popcountll(below & ~*columns);
    *columns &= below;
    return column;
}

#endif
