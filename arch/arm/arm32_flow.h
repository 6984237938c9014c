/* The decoders of core/flow.h for Thumb and ARM, and what the two instruction sets share.
 * Registers go by their numbers here, not by columns. */
#ifndef UNSPOOL_ARM32_FLOW_H
#define UNSPOOL_ARM32_FLOW_H

#include "../../core/flow.h"
#include "../../core/memory.h"

enum {
    UNSPOOL_ARM_IP = 12,
    UNSPOOL_ARM_ALWAYS = 14,
    /* The bits of a load or store, where ARM has them. */
    UNSPOOL_ARM_LOADS = 1 << 20,
    UNSPOOL_ARM_WRITES_BACK = 1 << 21,
    UNSPOOL_ARM_UPWARD = 1 << 23,
    UNSPOOL_ARM_INDEXES = 1 << 24
};

unspool_decoder unspool_thumb_decode, unspool_arm_decode;

UNSPOOL_INLINE enum unspool_transfer unspool_arm32_decode(struct unspool_flow *flow,
                                                          struct unspool_decoded *decoded)
{
#if !UNSPOOL_CORTEX_M
    if (!(flow->pc & 1))
        return unspool_arm_decode(flow, decoded);
#endif
    return unspool_thumb_decode(flow, decoded);
}

UNSPOOL_INLINE unspool_word unspool_sign_extend(uint32_t value, unsigned bits)
{
    return (unspool_word)((int32_t)(value << (32 - bits)) >> (32 - bits));
}

UNSPOOL_INLINE unspool_place unspool_arm_get(const struct unspool_flow *flow, unsigned number)
{
    return number == UNSPOOL_ARM_PC ? UNSPOOL_FLOW_UNKNOWN
                                    : flow->value[unspool_arm_columns[number]];
}

/* Writing pc escapes. */
enum unspool_transfer unspool_arm_set(struct unspool_flow *flow, unsigned number,
                                      unspool_place value);

UNSPOOL_INLINE enum unspool_transfer unspool_arm_clobber(struct unspool_flow *flow, unsigned number)
{
    return unspool_arm_set(flow, number, UNSPOOL_FLOW_UNKNOWN);
}

/* `to` = `from` + `offset` */
enum unspool_transfer unspool_arm_add(struct unspool_flow *flow, unsigned to, unsigned from,
                                      unspool_word offset);

UNSPOOL_INLINE enum unspool_transfer unspool_arm_jump(struct unspool_flow *flow,
                                                      unspool_word target)
{
    flow->pc = target;
    return UNSPOOL_JUMPS;
}

UNSPOOL_INLINE enum unspool_transfer unspool_arm_call(struct unspool_decoded *decoded,
                                                      unspool_word callee)
{
    if (decoded)
        decoded->callee = callee;
    return UNSPOOL_CALLS;
}

/* Whether this path runs an instruction that has `condition`. */
bool unspool_arm_passes(struct unspool_flow *flow, unsigned condition);

enum unspool_transfer unspool_arm_load_literal(struct unspool_flow *flow, unsigned number,
                                               unspool_word address);

/* These take the bits above, with the base register in bits 16-19. */

/* Moves the registers in bits 0-15. */
enum unspool_transfer unspool_arm_move_many(struct unspool_flow *flow, uint32_t bits);

/* Moves the register in bits 12-15; if `size` is 8, then also the one in bits 8-11. */
enum unspool_transfer unspool_arm_move(struct unspool_flow *flow, uint32_t bits,
                                       unspool_word offset, unsigned size);

/* Floating point and other coprocessors: a whole instruction of either set. */
enum unspool_transfer unspool_arm_coprocessor(struct unspool_flow *flow, uint32_t bits,
                                              struct unspool_decoded *decoded);

/* A vector load or store, likewise. */
UNSPOOL_INLINE enum unspool_transfer unspool_arm_move_vector(struct unspool_flow *flow,
                                                             uint32_t bits)
{
    return (bits & 15) == UNSPOOL_ARM_PC ? UNSPOOL_GOES_ON
                                         : unspool_arm_clobber(flow, bits >> 16 & 15);
}

#endif
