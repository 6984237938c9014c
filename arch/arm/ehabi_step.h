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
    EHABI_NOT_SAVED = 1 /* no slot's offset */
};

UNSPOOL_INLINE unspool_step unspool_ehabi_step(unspool_word entry)
{
    struct ehabi_reader from = {0};
    if (UNSPOOL_UNLIKELY(ehabi_open(entry, &from) != UNSPOOL_OK))
        return UNSPOOL_STEP_USE_RULE;
    unsigned base = 0;
    unspool_word offset = 0;
    unspool_word fp_at[] = {EHABI_NOT_SAVED, EHABI_NOT_SAVED};
    unspool_word operand = 0;
    unspool_word bytes = 0;
    enum ehabi_action action;

    /* Up to the pop of lr. */
    do {
        while ((action = ehabi_decode(&from, &operand, &bytes)) == EHABI_ADD)
            offset += operand;
        if (UNSPOOL_LIKELY(action == EHABI_POP)) {
            if (operand >> EHABI_THUMB_FP & 1)
                fp_at[0] = offset + unspool_ehabi_nibble_bytes[operand >> 4 & 7];
            offset += bytes;
            if (UNSPOOL_FRAME_POINTERS > 1 && (operand >> EHABI_ARM_FP & 1))
                fp_at[1] = offset - unspool_ehabi_nibble_bytes[operand >> EHABI_ARM_FP & 15];
        } else if (action == EHABI_SET && (fp_at[0] & fp_at[1]) == EHABI_NOT_SAVED &&
                   (operand == EHABI_THUMB_FP ||
                    (UNSPOOL_FRAME_POINTERS > 1 && operand == EHABI_ARM_FP))) {
            base = operand == EHABI_THUMB_FP ? 1 : 2;
            offset = 0;
        } else {
            return UNSPOOL_STEP_USE_RULE;
        }
    } while (operand >> UNSPOOL_ARM_SP == 0);
    if (UNSPOOL_UNLIKELY(operand >> UNSPOOL_ARM_SP != 1U << (UNSPOOL_ARM_LR - UNSPOOL_ARM_SP)))
        return UNSPOOL_STEP_USE_RULE;

    /* Only a variadic function has more: its arguments. */
    unspool_word above = 0;
    while (UNSPOOL_UNLIKELY(!ehabi_is_done(&from))) {
        unsigned opcode = ehabi_next_byte(&from);
        if (opcode < 0x40)
            above += 4 * opcode + 4;
        else if (opcode == 0xb1 && from.at != from.end &&
                 (opcode = ehabi_next_byte(&from)) - 1 < 15)
            above += unspool_ehabi_nibble_bytes[opcode];
        else
            return UNSPOOL_STEP_USE_RULE;
    }

    unspool_step step = unspool_step_make(base, offset - 4, above);
    for (unsigned i = 0; i < UNSPOOL_FRAME_POINTERS; i++) {
        if (fp_at[i] != EHABI_NOT_SAVED)
            step = unspool_step_add_saved(step, i, offset - 4 - fp_at[i]);
    }
    return step;
}

#endif
