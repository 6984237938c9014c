/* The inline part of core/arch.h for AArch64. A return address may carry a signature in the bits
 * above the address space. */
#ifndef UNSPOOL_AARCH64_INLINES_H
#define UNSPOOL_AARCH64_INLINES_H

enum {
    UNSPOOL_AARCH64_REGISTERS = UNSPOOL_AARCH64_PC + 1,
    UNSPOOL_AARCH64_DWARF_V8 = 72
};

extern const uint8_t unspool_aarch64_columns[UNSPOOL_AARCH64_REGISTERS];

UNSPOOL_INLINE unsigned unspool_arch_column(unspool_word dwarf_register)
{
    if (UNSPOOL_LIKELY(dwarf_register < UNSPOOL_AARCH64_REGISTERS))
        return unspool_aarch64_columns[dwarf_register];
    unspool_word index = dwarf_register - UNSPOOL_AARCH64_DWARF_V8;
    return index < UNSPOOL_FLOATS ? UNSPOOL_COLUMNS + (unsigned)index : UNSPOOL_NO_COLUMN;
}

#ifdef UNSPOOL_SNAPSHOT
#include "../../core/snapshot.h"

/* Indexes the snapshot's `special`: 64 - TCR.TxSZ, or 0 for the usual 48. */
enum {
    UNSPOOL_AARCH64_ADDRESS_BITS
};

UNSPOOL_INLINE unspool_word unspool_arch_code_address(unspool_word pc)
{
    uint64_t bits = unspool_snapshot.special[UNSPOOL_AARCH64_ADDRESS_BITS] % 64;
    unspool_word signature = UNSPOOL_WORD_MAX << (bits ? bits : 48);
    return pc >> 55 & 1 ? pc | signature : pc & ~signature;
}
#else
UNSPOOL_INLINE unspool_word unspool_arch_code_address(unspool_word pc)
{
    register unspool_word lr __asm__("x30") = pc;
    __asm__("hint #7" : "+r"(lr)); /* XPACLRI, which does nothing before Armv8.3 */
    return lr;
}
#endif

UNSPOOL_INLINE bool unspool_arch_is_outermost(unspool_word pc)
{
    return unspool_arch_code_address(pc) == 0;
}

#endif
