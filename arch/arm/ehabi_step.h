/* A short cut from an entry to its step, for the instructions in the order that compilers emit:
 *
 *     [vsp = r7 or r11]  then any of: vsp += n, pop registers, pop VFP registers
 *
 * A backtrace that misses the cache spends most of its time here. Everything else is left to
 * unspool_ehabi_rule(), which the unit tests hold this to. */
#ifndef UNSPOOL_EHABI_STEP_H
#define UNSPOOL_EHABI_STEP_H

#include "../../core/step.h"
#include "ehabi_decode.h"

enum {
    EHABI_THUMB_FP = 7,
    EHABI_ARM_FP = 11,
    EHABI_FRAME_POINTERS = 1 << EHABI_THUMB_FP | (UNSPOOL_FRAME_POINTERS > 1) << EHABI_ARM_FP,
    /* Only a handler of Cortex-A or Cortex-R saves all of r0-r3 below lr. */
    EHABI_HANDLERS_POP = UNSPOOL_HARDWARE_FRAMES ? 0 : 0xf
};

/* What a step gains from a frame pointer that is saved `bytes` below the return address. */
#define EHABI_SAVED(frame_pointer, bytes)                                                          \
    ((frame_pointer) < UNSPOOL_FRAME_POINTERS                                                      \
         ? (unspool_step)(bytes) << (UNSPOOL_STEP_DISTANCE_SHIFT - 2 +                             \
                                     UNSPOOL_STEP_DISTANCE_BITS * (frame_pointer))                 \
         : 0)

/* The same from a pop of lr and the other registers in `mask`. */
UNSPOOL_INLINE unspool_step ehabi_saved_by(unspool_word mask)
{
    const uint8_t *bytes = unspool_ehabi_nibble_bytes;
    unspool_step saved = 0;
    if (mask >> EHABI_THUMB_FP & 1)
        saved = EHABI_SAVED(0, bytes[mask >> 8 & 15] + bytes[mask >> 12]);
    if (UNSPOOL_FRAME_POINTERS > 1 && (mask >> EHABI_ARM_FP & 1))
        saved += EHABI_SAVED(1, bytes[mask >> 12]);
    return saved;
}

UNSPOOL_INLINE unspool_step unspool_ehabi_step(unspool_word entry)
{
    static const unspool_step saved_by_run[] = {[3] = EHABI_SAVED(0, 4),
                                                EHABI_SAVED(0, 8),
                                                EHABI_SAVED(0, 12),
                                                EHABI_SAVED(0, 16),
                                                EHABI_SAVED(0, 20) + EHABI_SAVED(1, 4)};
    struct ehabi_reader from = {0};
    if (UNSPOOL_UNLIKELY(ehabi_open(entry, &from) != UNSPOOL_OK))
        return UNSPOOL_STEP_USE_RULE;
    unspool_step step = UNSPOOL_STEP_PLAIN;
    unspool_word slot = 0;

    /* Up to the pop of lr, which must also be the one that pops any frame pointer. */
    for (;;) {
        unsigned opcode = ehabi_next_byte(&from);
        if (opcode - EHABI_POP_RUN_AND_LR < 8) {
            step += saved_by_run[opcode - EHABI_POP_RUN_AND_LR];
            slot += 4 * (opcode - EHABI_POP_RUN_AND_LR) + 4;
            break;
        }
        unspool_word operand = 0;
        unspool_word bytes = 0;
        enum ehabi_action action = ehabi_decode_opcode(opcode, &from, &operand, &bytes);
        if (action == EHABI_ADD) {
            slot += operand;
        } else if (action == EHABI_POP &&
                   operand >> UNSPOOL_ARM_SP == 1U << (UNSPOOL_ARM_LR - UNSPOOL_ARM_SP)) {
            step += ehabi_saved_by(operand);
            slot += bytes - 4;
            break;
        } else if (action == EHABI_POP && operand >> UNSPOOL_ARM_SP == 0 &&
                   !(operand & EHABI_FRAME_POINTERS) && operand != EHABI_HANDLERS_POP) {
            slot += bytes;
        } else if (action == EHABI_SET && (EHABI_FRAME_POINTERS >> operand & 1)) {
            step = UNSPOOL_STEP_SPECIAL | (unspool_step)(operand / 4)
                                              << UNSPOOL_STEP_BASE_SHIFT; /* r7 is 1, r11 is 2 */
            slot = 0;
        } else {
            return UNSPOOL_STEP_USE_RULE;
        }
        if (UNSPOOL_UNLIKELY(from.at == from.end))
            return UNSPOOL_STEP_USE_RULE;
    }
    if (UNSPOOL_UNLIKELY(slot / (UNSPOOL_STEP_OFFSET_MASK + 4) != 0))
        return UNSPOOL_STEP_USE_RULE;
    step += (unspool_step)slot;
    if (UNSPOOL_LIKELY(ehabi_is_done(&from)))
        return step;

    /* Only a variadic function has more: its arguments. */
    unspool_word above = 0;
    while (!ehabi_is_done(&from)) {
        unsigned opcode = ehabi_next_byte(&from);
        if (opcode < 0x40)
            above += 4 * opcode + 4;
        else if (opcode == 0xb1 && from.at != from.end &&
                 (opcode = ehabi_next_byte(&from)) - 1 < 15)
            above += unspool_ehabi_nibble_bytes[opcode];
        else
            return UNSPOOL_STEP_USE_RULE;
    }
    unspool_step rest = unspool_step_make(0, 0, above);
    return rest == UNSPOOL_STEP_USE_RULE ? rest : step + rest - UNSPOOL_STEP_PLAIN;
}

#endif
