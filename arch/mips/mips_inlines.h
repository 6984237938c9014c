/* The inline part of core/arch.h for MIPS. Bit 0 of a pc says MIPS16 or microMIPS. */
#ifndef UNSPOOL_MIPS_INLINES_H
#define UNSPOOL_MIPS_INLINES_H

enum {
    UNSPOOL_MIPS_REGISTERS = 32,
    UNSPOOL_MIPS_DWARF_F32 = 64 /* one past the last floating-point register */
};

extern const uint8_t unspool_mips_columns[UNSPOOL_MIPS_REGISTERS];

UNSPOOL_INLINE unsigned unspool_arch_column(unspool_word dwarf_register)
{
    if (UNSPOOL_LIKELY(dwarf_register < UNSPOOL_MIPS_REGISTERS))
        return unspool_mips_columns[dwarf_register];
#if UNSPOOL_FLOATS
    unspool_word each = 8 / UNSPOOL_WORD; /* o32 tables name both halves */
    unspool_word index = (dwarf_register + UNSPOOL_FLOATS * each - UNSPOOL_MIPS_DWARF_F32) / each;
    if (index < UNSPOOL_FLOATS)
        return UNSPOOL_COLUMNS + (unsigned)index;
#endif
    return dwarf_register == UNSPOOL_MIPS_DWARF_PC ? UNSPOOL_PC : UNSPOOL_NO_COLUMN;
}

UNSPOOL_INLINE unspool_word unspool_arch_code_address(unspool_word pc)
{
    return pc & ~(unspool_word)1;
}

UNSPOOL_INLINE bool unspool_arch_is_outermost(unspool_word pc)
{
    return pc == 0;
}

#endif
