/* The assembler macros that core/cursor.h asks for. */
/* clang-format off */
#ifndef UNSPOOL_ARM32_CURSOR_H
#define UNSPOOL_ARM32_CURSOR_H

#include "arm32_asm.h"

#define FLOATS_AT REG(UNSPOOL_COLUMNS)
#if UNSPOOL_FLOATS
#define CURSOR_SIZE (FLOATS_AT + 8 * UNSPOOL_FLOATS + 4)
#ifndef __ARM_FP /* the library's C may be kept off the floating-point registers */
    .fpu vfpv3xd
#endif
#else
#define CURSOR_SIZE (FLOATS_AT + 4)
#endif

.macro WITH_CURSOR name, target, then
FUNCTION \name
    mov r12, sp
    push {lr}
    .save {lr}
    .cfi_def_cfa_offset 4
    .cfi_offset lr, -4
    sub sp, #CURSOR_SIZE
    .pad #CURSOR_SIZE
    .cfi_def_cfa_offset CURSOR_SIZE + 4
#if __ARM_ARCH_ISA_THUMB == 2
    strd lr, r12, [sp, #REG(0)]
    strd r7, r11, [sp, #REG(3)]
    add r3, sp, #REG(5)
    stm r3, {r4-r6, r8-r10}
#else
    add r3, sp, #REG(5)
    stm r3!, {r4-r6}
    str r7, [sp, #REG(3)]
    STORE_HIGH lr, 0
    STORE_HIGH r12, 1
    STORE_HIGH r11, 4
    STORE_HIGH r8, 8
    STORE_HIGH r9, 9
    STORE_HIGH r10, 10
#endif
#if UNSPOOL_FLOATS
    add r3, sp, #FLOATS_AT
    vstm r3, {d8-d15}
#endif
    mov r3, sp
    bl \target
    add sp, #CURSOR_SIZE
    .cfi_def_cfa_offset 4
.ifb \then
    pop {pc}
.else
    pop {r3}
    .cfi_def_cfa_offset 0
    .cfi_register lr, r3
    mov lr, r3
    .cfi_restore lr
    ldr r3, =\then
    bx r3
.endif
END \name
.endm

.macro SAME_AS name, target
FUNCTION \name
    ldr r3, =\target
    bx r3
END \name
.endm

#endif
