/* The inline part of core/arch.h for x86_64. */
#ifndef UNSPOOL_X86_64_INLINES_H
#define UNSPOOL_X86_64_INLINES_H

enum {
    UNSPOOL_X86_64_REGISTERS = 17 /* with rip */
};

extern const uint8_t unspool_x86_64_columns[UNSPOOL_X86_64_REGISTERS];

UNSPOOL_INLINE unsigned unspool_arch_column(unspool_word dwarf_register)
{
    return UNSPOOL_LIKELY(dwarf_register < UNSPOOL_X86_64_REGISTERS)
               ? unspool_x86_64_columns[dwarf_register]
               : UNSPOOL_NO_COLUMN;
}

UNSPOOL_INLINE unspool_word unspool_arch_code_address(unspool_word pc)
{
    return pc;
}

UNSPOOL_INLINE bool unspool_arch_is_outermost(unspool_word pc)
{
    return pc == 0;
}

#endif
