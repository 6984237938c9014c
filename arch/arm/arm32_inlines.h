/* The inline part of core/arch.h for 32-bit ARM. Bit 0 of a pc says that the code is Thumb. */
#ifndef UNSPOOL_ARM32_INLINES_H
#define UNSPOOL_ARM32_INLINES_H

enum {
    UNSPOOL_ARM_SP = 13,
    UNSPOOL_ARM_LR = 14,
    UNSPOOL_ARM_PC = 15,
    UNSPOOL_ARM_REGISTERS = 16
};

extern const uint8_t unspool_arm_columns[UNSPOOL_ARM_REGISTERS];

UNSPOOL_INLINE unsigned unspool_arch_column(unspool_word dwarf_register)
{
    return dwarf_register < UNSPOOL_ARM_REGISTERS ? unspool_arm_columns[dwarf_register]
                                                  : UNSPOOL_NO_COLUMN;
}

UNSPOOL_INLINE unspool_word unspool_arch_code_address(unspool_word pc)
{
    return pc & ~(unspool_word)1;
}

UNSPOOL_INLINE bool unspool_arch_is_outermost(unspool_word pc)
{
    return pc == 0 || pc == UNSPOOL_WORD_MAX; /* Cortex-M resets lr to all ones */
}

#if UNSPOOL_CORTEX_M
#define UNSPOOL_FNC_RETURN 0xfefffffeU

UNSPOOL_INLINE bool unspool_arch_is_exception_return(unspool_word pc)
{
    if (UNSPOOL_CORTEX_M < 8)
        return pc >= 0xffffffe0U;
    return pc >= 0xffffff80U || unspool_arch_code_address(pc) == UNSPOOL_FNC_RETURN;
}

/* The processor itself makes any function fit to handle an exception. */
#define unspool_arm_is_handler(start, end, pc, interrupted) false
#else
/* Whether the function at `pc`, which lies in [start, end), has the `interrupt` attribute. */
bool unspool_arm_is_handler(unspool_word start, unspool_word end, unspool_word pc,
                            bool interrupted);
#endif

#endif
