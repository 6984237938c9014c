/* AArch64, as core/arch.h asks. */
#ifndef UNSPOOL_AARCH64_H
#define UNSPOOL_AARCH64_H

/* pc, sp, x30, x29, x19-x28, then x0-x18 */
#define UNSPOOL_COLUMNS 33
#define UNSPOOL_PRESERVED 0x3ffbU
#define UNSPOOL_FRAME_POINTERS 1
#define UNSPOOL_CODE_ALIGN_BITS 2
#define UNSPOOL_CALL_PUSHES 0
#define UNSPOOL_HARDWARE_FRAMES 0
#define UNSPOOL_RULES_ARE_RARE 0
#define UNSPOOL_NATIVE_FORMAT eh_frame
#define UNSPOOL_FAULT_STACK_BYTES 4096
#define UNSPOOL_ARCH_INLINES "../arch/arm/aarch64_inlines.h"
#define UNSPOOL_CURSOR_ASM "../arch/arm/aarch64_cursor.h"
#define UNSPOOL_FLOATS 8 /* d8-d15 */

/* struct unspool_aarch64_context, in words: x0-x30, then these. sp and pc have DWARF's numbers. */
#define UNSPOOL_AARCH64_SP 31
#define UNSPOOL_AARCH64_PC 32
#define UNSPOOL_AARCH64_SPSR 33
#define UNSPOOL_AARCH64_ESR 34
#define UNSPOOL_AARCH64_FAR 35
#define UNSPOOL_AARCH64_CONTEXT_WORDS 36

#endif
