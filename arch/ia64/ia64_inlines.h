/* The inline part of core/arch.h for IA-64. */
#ifndef UNSPOOL_IA64_INLINES_H
#define UNSPOOL_IA64_INLINES_H

extern const struct unspool_reader unspool_ia64_reader;
unspool_tracer unspool_ia64_trace;

/* IA-64 code has no DWARF frame information. */
UNSPOOL_INLINE unsigned unspool_arch_column(unspool_word dwarf_register)
{
    (void)dwarf_register;
    return UNSPOOL_NO_COLUMN;
}

UNSPOOL_INLINE unspool_word unspool_arch_code_address(unspool_word pc)
{
    return pc;
}

UNSPOOL_INLINE bool unspool_arch_is_outermost(unspool_word pc)
{
    return pc == 0;
}

/* A function that calls without moving sp keeps its return address in its locals. So a frame marker
 * with none, or one that is only fill, is what an RTOS has put under a task. */
UNSPOOL_INLINE bool unspool_ia64_has_locals(unspool_word cfm)
{
    return (cfm >> 7) % 128 - 1 < cfm % 128;
}

#define unspool_arch_has_stacked_registers(frame)                                                  \
    unspool_ia64_has_locals((frame)->reg[UNSPOOL_IA64_CFM])

#endif
