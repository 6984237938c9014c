/* What a fault report reads from the instruction that has just run, in any of the three
 * instruction sets. */
#ifndef UNSPOOL_MIPS_INSTRUCTIONS_H
#define UNSPOOL_MIPS_INSTRUCTIONS_H

#include "../../core/memory.h"

/* The size of the branch at `pc`, which has a delay slot. microMIPS gives the size in three bits of
 * the opcode, and the same bits happen to tell MIPS16's jal from its jr and jalr. */
UNSPOOL_INLINE unsigned unspool_mips_branch_size(unspool_word pc)
{
    if (pc % 2 == 0)
        return 4;
    unsigned size_bits = unspool_load16(pc - 1) >> 10 & 7U;
    return size_bits >= 1 && size_bits <= 3 ? 2 : 4;
}

/* Whether the trap or break at `pc` has the code that compilers give a division by zero. */
UNSPOOL_INLINE bool unspool_mips_checks_divisor(unspool_word pc, bool is_trap)
{
    enum {
        CODE = 7,
        MIPS16_BREAK = 0xe805 | CODE << 5,
        MICROMIPS_BREAK16 = 0x4680 | CODE,
        MICROMIPS_TEQ = 0x003c | CODE << 12 /* its second halfword */
    };
    if (pc % 2 == 0) {
        uint32_t instruction = unspool_load32(pc);
        return instruction >> 26 == 0 && (instruction >> (is_trap ? 6 : 16) & 0x3ff) == CODE;
    }
    unsigned first = unspool_load16(pc - 1);
    if (is_trap)
        return first >> 10 == 0 && unspool_load16(pc + 1) == MICROMIPS_TEQ;
    return first == MIPS16_BREAK || first == MICROMIPS_BREAK16 || first == CODE;
}

#endif
