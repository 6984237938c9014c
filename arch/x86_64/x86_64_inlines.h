/* The inline part of core/arch.h for x86_64. */
#ifndef UNSPOOL_X86_64_INLINES_H
#define UNSPOOL_X86_64_INLINES_H

#ifdef UNSPOOL_SNAPSHOT
#include "../../core/snapshot.h"
#endif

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

/* Indexes of the snapshot's `special`. */
enum {
    UNSPOOL_X86_64_CS,
    UNSPOOL_X86_64_IDT_BASE,
    UNSPOOL_X86_64_IDT_LIMIT
};

UNSPOOL_INLINE unspool_word unspool_x86_64_cs(void)
{
#ifdef UNSPOOL_SNAPSHOT
    return unspool_snapshot.special[UNSPOOL_X86_64_CS];
#else
    unspool_word selector;
    __asm__("mov %%cs, %k0" : "=r"(selector));
    return selector;
#endif
}

UNSPOOL_INLINE bool unspool_x86_64_is_rflags(unspool_word value)
{
    enum {
        MAY_BE_SET = 0x3f7fd5,
        ALWAYS_SET = 2
    };
    return (value & ~(unspool_word)MAY_BE_SET) == ALWAYS_SET;
}

#define unspool_arch_glimpse_interrupt(sp, room)                                                   \
    (UNSPOOL_UNLIKELY(unspool_load_word(sp) == unspool_x86_64_cs()) &&                             \
     (room) > 2 * UNSPOOL_WORD &&                                                                  \
     unspool_x86_64_is_rflags(unspool_load_word((sp) + UNSPOOL_WORD)))

#endif
