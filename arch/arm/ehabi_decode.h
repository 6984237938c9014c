/* Decodes the frame unwinding instructions of the EHABI (section 10.3), one at a time. It is inline
 * because a backtrace that misses the cache spends most of its time here. */
#ifndef UNSPOOL_EHABI_DECODE_H
#define UNSPOOL_EHABI_DECODE_H

#include "ehabi.h"

enum {
    EHABI_COMPACT_MODEL = 0x80,
    EHABI_POP_RUN_AND_LR = 0xa8, /* plus how many registers follow r4 */
    EHABI_FINISH = 0xb0
};

/* Instructions are packed from the top byte of each word down; `at` counts in that order. */
struct ehabi_reader {
    unspool_word at, end;
};

enum ehabi_action {
    EHABI_ADD, /* vsp += operand */
    EHABI_POP, /* the registers in the mask `operand` */
    EHABI_SET, /* vsp = register number `operand` */
    EHABI_DONE,
    EHABI_REFUSE,
    EHABI_BAD
};

UNSPOOL_INLINE unsigned ehabi_next_byte(struct ehabi_reader *from)
{
    return unspool_load8(from->at++ ^ (UNSPOOL_BIG_ENDIAN ? 0 : 3));
}

UNSPOOL_INLINE bool ehabi_is_done(const struct ehabi_reader *from)
{
    struct ehabi_reader ahead = *from;
    return from->at == from->end || ehabi_next_byte(&ahead) == EHABI_FINISH;
}

UNSPOOL_INLINE enum unspool_stop ehabi_open(unspool_word entry, struct ehabi_reader *from)
{
    unspool_word at = entry + 4;
    uint32_t word = unspool_load32(at);
    if (UNSPOOL_UNLIKELY(!(word >> 31))) {
        if (word == UNSPOOL_EXIDX_CANTUNWIND)
            return UNSPOOL_NO_UNWIND_INFO;
        at = unspool_prel31(at);
        if (at % 4 != 0)
            return UNSPOOL_BAD_TABLE;
        word = unspool_load32(at);
    }

    if (UNSPOOL_LIKELY(word >> 24 == EHABI_COMPACT_MODEL)) {
        *from = (struct ehabi_reader){at + 1, at + 4};
    } else if (!(word >> 31)) {
        /* A personality routine's address. Those of GCC and clang, for every language, are followed
         * by a count of further words and then the same instructions. */
        word = unspool_load32(at + 4);
        *from = (struct ehabi_reader){at + 5, at + 8 + 4 * (word >> 24)};
    } else {
        unsigned more = word >> 16 & 0xff;
        if (word >> 24 > EHABI_COMPACT_MODEL + 2 || (at == entry + 4 && more != 0))
            return UNSPOOL_BAD_TABLE;
        *from = (struct ehabi_reader){at + 2, at + 4 + 4 * more};
    }
    return UNSPOOL_OK;
}

/* The bytes that the registers in a mask of four take. */
extern const uint8_t unspool_ehabi_nibble_bytes[16];

/* The bytes taken by an instruction that pops only coprocessor registers; 0 for a spare one. */
unspool_word unspool_ehabi_coprocessor_bytes(unsigned opcode, unsigned operand);

UNSPOOL_INLINE enum ehabi_action ehabi_decode_large_offset(struct ehabi_reader *from,
                                                           unspool_word *operand)
{
    *operand = 0x204;
    unsigned byte = 0x80;
    for (unsigned shift = 2; byte & 0x80; shift += 7) {
        if (from->at == from->end || shift > 16)
            return EHABI_BAD;
        byte = ehabi_next_byte(from);
        *operand += (byte & 0x7f) << shift;
    }
    return EHABI_ADD;
}

/* For EHABI_POP, `*bytes` is what the registers take. */
UNSPOOL_INLINE enum ehabi_action ehabi_decode_opcode(unsigned opcode, struct ehabi_reader *from,
                                                     unspool_word *operand, unspool_word *bytes)
{
    if (opcode - EHABI_POP_RUN_AND_LR < 8) {
        *operand = (0x20U << (opcode - EHABI_POP_RUN_AND_LR)) + (1U << UNSPOOL_ARM_LR) - 0x10;
        *bytes = 4 * (opcode - EHABI_POP_RUN_AND_LR) + 8;
        return EHABI_POP;
    }
    if (opcode < 0x80) {
        *operand = opcode < 0x40 ? 4 * opcode + 4 : 0xfc - 4 * opcode;
        return EHABI_ADD;
    }
    if (opcode >> 4 == 0xa) {
        *operand = (0x20U << opcode % 8) - 0x10;
        *bytes = 4 * (opcode % 8) + 4;
        return EHABI_POP;
    }
    if (opcode == EHABI_FINISH)
        return EHABI_DONE;
    if (opcode >> 4 == 0x9) {
        *operand = opcode % 16;
        return (*operand | 2) == UNSPOOL_ARM_PC ? EHABI_BAD : EHABI_SET; /* nor may it be sp */
    }
    if (opcode == 0xb2)
        return ehabi_decode_large_offset(from, operand);

    unsigned second = 0;
    if (opcode <= 0xb3 || (opcode >= 0xc6 && opcode <= 0xc9)) {
        if (from->at == from->end)
            return EHABI_BAD;
        second = ehabi_next_byte(from);
    }
    if (opcode < 0x90) {
        *operand = (opcode % 16 << 8 | second) << 4;
        *bytes = (unspool_word)unspool_ehabi_nibble_bytes[opcode % 16] +
                 unspool_ehabi_nibble_bytes[second / 16] + unspool_ehabi_nibble_bytes[second % 16];
        return *operand == 0 ? EHABI_REFUSE : EHABI_POP;
    }
    if (opcode == 0xb1) {
        *operand = second;
        *bytes = unspool_ehabi_nibble_bytes[second % 16];
        return second - 1 < 15 ? EHABI_POP : EHABI_BAD;
    }
    *operand = unspool_ehabi_coprocessor_bytes(opcode, second);
    /* 0xb5 only says what the return address's authentication code signs. */
    return *operand != 0 || opcode == 0xb5 ? EHABI_ADD : EHABI_BAD;
}

UNSPOOL_INLINE enum ehabi_action ehabi_decode(struct ehabi_reader *from, unspool_word *operand,
                                              unspool_word *bytes)
{
    return from->at == from->end ? EHABI_DONE
                                 : ehabi_decode_opcode(ehabi_next_byte(from), from, operand, bytes);
}

#endif
