/* MIPS, as core/arch.h asks. */
#ifndef UNSPOOL_MIPS_H
#define UNSPOOL_MIPS_H

/* pc, sp, ra, fp, s0-s7, gp, then $1-$15, t8, t9 */
#define UNSPOOL_COLUMNS 30
#define UNSPOOL_PRESERVED 0x1ffbU
#define UNSPOOL_FRAME_POINTERS 1
#define UNSPOOL_CODE_ALIGN_BITS 1
#define UNSPOOL_CALL_PUSHES 0
#define UNSPOOL_HARDWARE_FRAMES 0
#define UNSPOOL_RULES_ARE_RARE 0
#define UNSPOOL_NATIVE_FORMAT eh_frame
#define UNSPOOL_FAULT_STACK_BYTES (768 * UNSPOOL_WORD_SIZE)
#define UNSPOOL_ARCH_INLINES "../arch/mips/mips_inlines.h"
#define UNSPOOL_CURSOR_ASM "../arch/mips/cursor.h"

#if UNSPOOL_WORD_SIZE == 4
#define UNSPOOL_RELOADED 0x1000U /* gp */
#endif

#if !defined(__mips_soft_float) && UNSPOOL_WORD_SIZE == 8
#define UNSPOOL_FLOATS 8 /* f24-f31 */
#elif !defined(__mips_soft_float)
#define UNSPOOL_FLOATS 6 /* the pairs from f20 to f31 */
#endif

/* The DWARF column for EPC in an exception entry; GCC uses it for signal frames too. */
#define UNSPOOL_MIPS_DWARF_PC 66

/* struct unspool_mips_context, in words: $0-$31, then these. */
#define UNSPOOL_MIPS_EPC 32
#define UNSPOOL_MIPS_STATUS 33
#define UNSPOOL_MIPS_CAUSE 34
#define UNSPOOL_MIPS_BADVADDR 35
#define UNSPOOL_MIPS_HI 36
#define UNSPOOL_MIPS_LO 37
#define UNSPOOL_MIPS_CONTEXT_WORDS 38

#endif
