/* The inline part of core/arch.h for 32-bit ARM. Bit 0 of a pc says that the code is Thumb. */
#ifndef UNSPOOL_ARM32_INLINES_H
#define UNSPOOL_ARM32_INLINES_H

enum {
    UNSPOOL_ARM_SP = 13,
    UNSPOOL_ARM_LR = 14,
    UNSPOOL_ARM_PC = 15,
    UNSPOOL_ARM_REGISTERS = 16,
    UNSPOOL_ARM_DWARF_S16 = 80,
    UNSPOOL_ARM_DWARF_D8 = 264
};

extern const uint8_t unspool_arm_columns[UNSPOOL_ARM_REGISTERS];

UNSPOOL_INLINE unsigned unspool_arch_column(unspool_word dwarf_register)
{
    if (UNSPOOL_LIKELY(dwarf_register < UNSPOOL_ARM_REGISTERS))
        return unspool_arm_columns[dwarf_register];
#if UNSPOOL_FLOATS
    /* GCC names the two halves; the one at the lower address stands for both. */
    unspool_word half = dwarf_register - UNSPOOL_ARM_DWARF_S16 - UNSPOOL_BIG_ENDIAN;
    unspool_word whole = half % 2 == 0 && half < 2 * UNSPOOL_FLOATS
                             ? half / 2
                             : dwarf_register - UNSPOOL_ARM_DWARF_D8;
    if (whole < UNSPOOL_FLOATS)
        return UNSPOOL_COLUMNS + (unsigned)whole;
#endif
    return UNSPOOL_NO_COLUMN;
}

UNSPOOL_INLINE unspool_word unspool_arch_code_address(unspool_word pc)
{
    return pc & ~(unspool_word)1;
}

UNSPOOL_INLINE bool unspool_arch_is_outermost(unspool_word pc)
{
    return pc == 0 || pc == UNSPOOL_WORD_MAX; /* Cortex-M resets lr to all ones */
}

#if defined(__thumb__) && !defined(__thumb2__)
#define UNSPOOL_FACTOR(constant)                                                                   \
    __extension__({                                                                                \
        uint32_t factor_ = (constant);                                                             \
        __asm__("" : "+l"(factor_));                                                               \
        factor_;                                                                                   \
    })
#endif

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
