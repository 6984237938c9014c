/* IA-64's steps, which describe a function that keeps rp and ar.pfs in
 * stacked registers:
 *
 *     pc = register[rp], cfm = register[pfs], bsp -= the locals of that cfm
 *     sp += 16 * size in a plain step; sp = register[size] in a special one
 *
 * Whatever is unusual or damaged about a frame is left to its whole rule. */
#ifndef UNSPOOL_IA64_STEP_H
#define UNSPOOL_IA64_STEP_H

#include "../../core/step.h"
#include "places.h"

enum {
    STEP_RP_SHIFT = 2,
    STEP_PFS_SHIFT = 9,
    STEP_SIZE_SHIFT = 16
};

UNSPOOL_INLINE unspool_place stacked_place(unspool_word index)
{
    return unspool_ia64_in_gr(UNSPOOL_IA64_FIRST_STACKED + index);
}

/* The register's position in its frame; for any other place, a number of 128 or more. */
UNSPOOL_INLINE uint32_t stacked_index(unspool_place place)
{
    uint32_t distance = place - stacked_place(0);
    return distance >> 8 | distance << 24;
}

UNSPOOL_INLINE unspool_step step_from_rule(const struct unspool_rule *rule)
{
    uint32_t rp = stacked_index(rule->place[UNSPOOL_PC]);
    uint32_t pfs = stacked_index(rule->place[UNSPOOL_IA64_CFM]);
    if ((rp | pfs) >= 128 || (rule->place[UNSPOOL_IA64_BSP] | rule->interrupts))
        return rule->place[UNSPOOL_PC] == UNSPOOL_UNDEFINED && rule->cfa != UNSPOOL_FROM_EXPRESSION
                   ? unspool_stop_step(UNSPOOL_COMPLETE)
                   : UNSPOOL_STEP_USE_RULE;

    unspool_step step = rp << STEP_RP_SHIFT | pfs << STEP_PFS_SHIFT;
    uint32_t size = (uint32_t)unspool_place_offset(rule->cfa) / 16;
    if ((uint8_t)rule->cfa == UNSPOOL_FROM_COLUMN + UNSPOOL_SP && size <= UINT16_MAX)
        return step | size << STEP_SIZE_SHIFT | UNSPOOL_STEP_PLAIN;
    uint32_t psp = stacked_index(rule->cfa);
    return psp < 128 ? step | psp << STEP_SIZE_SHIFT | UNSPOOL_STEP_SPECIAL : UNSPOOL_STEP_USE_RULE;
}

/* The inverse, into a cleared rule. */
UNSPOOL_INLINE void step_to_rule(unspool_step step, struct unspool_rule *rule)
{
    unspool_word size = step >> STEP_SIZE_SHIFT;
    rule->place[UNSPOOL_PC] = stacked_place(step >> STEP_RP_SHIFT & 127);
    rule->place[UNSPOOL_IA64_CFM] = stacked_place(step >> STEP_PFS_SHIFT & 127);
    rule->cfa = step & UNSPOOL_STEP_PLAIN ? unspool_column_place(UNSPOOL_SP, 16 * size)
                                          : stacked_place(size);
}

#endif
