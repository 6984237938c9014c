/* 32-bit ARM, as core/arch.h asks. */
#ifndef UNSPOOL_ARM32_H
#define UNSPOOL_ARM32_H

/* pc, sp, lr, r7, r11, r4-r6, r8-r10, r0-r3, r12 */
#define UNSPOOL_COLUMNS 16
#define UNSPOOL_PRESERVED 0x07fbU
#define UNSPOOL_CODE_ALIGN_BITS 1
#define UNSPOOL_CALL_PUSHES 0
#define UNSPOOL_NATIVE_FORMAT exidx
#define UNSPOOL_FAULT_STACK_BYTES 1280
#define UNSPOOL_REVIEWS_CFI
#define UNSPOOL_ARCH_INLINES "../arch/arm/arm32_inlines.h"
#define UNSPOOL_CURSOR_ASM "../arch/arm/arm32_cursor.h"
#define UNSPOOL_EHABI 1

#ifndef __SOFTFP__
#define UNSPOOL_FLOATS 8 /* d8-d15 */
#define UNSPOOL_FLOAT_SLOT_ALIGN 4
#endif

#if UNSPOOL_CORTEX_M
#define UNSPOOL_FRAME_POINTERS 1
#define UNSPOOL_HARDWARE_FRAMES 1
#define UNSPOOL_RULES_ARE_RARE 1
#else
#define UNSPOOL_FRAME_POINTERS 2 /* r7 in Thumb code, r11 in ARM code */
#define UNSPOOL_HARDWARE_FRAMES 0
#define UNSPOOL_RULES_ARE_RARE 0
#endif

#endif
