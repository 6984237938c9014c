/* Shared by the 32-bit ARM entries, which keep to Thumb-1 so that they run on every core.
 * Each returns with an instruction that interworks, so ARM code can call them. */
/* clang-format off */
#ifndef UNSPOOL_ARM32_ASM_H
#define UNSPOOL_ARM32_ASM_H

#define FRAME_HEADER 8
#define REG(column) (FRAME_HEADER + 4 * (column))

    .syntax unified
    .thumb
    .cfi_sections .debug_frame

/* `state` is thumb or arm. */
.macro FUNCTION name, state=thumb, binding=global
    .section .text.\name, "ax", %progbits
    .balign 4
    .\binding \name
    .type \name, %function
    .\state
\name:
    .fnstart
    .cfi_startproc
.endm

.macro END name
    .cfi_endproc
    .fnend
    .ltorg
    .size \name, . - \name
.endm

/* Stores a high register in the frame at sp, through r3. */
.macro STORE_HIGH register, column
    mov r3, \register
    str r3, [sp, #REG(\column)]
.endm

/* Defines `name`, which calls target(r0, r1, r2, the caller's frame). */
.macro WITH_FRAME name, target
FUNCTION \name
    ldr r3, =\target
    mov r12, r3
    ldr r3, =unspool_capture
    bx r3
END \name
.endm

#endif
