/* Shared by the AArch64 entries. */
/* clang-format off */
#ifndef UNSPOOL_AARCH64_ASM_H
#define UNSPOOL_AARCH64_ASM_H

#define ALIGNED(bytes) (((bytes) + 15) / 16 * 16)
#define REG(column) (8 * (2 + (column)))
#define CONTEXT_SIZE (8 * UNSPOOL_AARCH64_CONTEXT_WORDS)

.macro FUNCTION name
    .section .text.\name, "ax", %progbits
    .balign 4
    .global \name
    .type \name, %function
\name:
    .cfi_startproc
#ifdef __ARM_FEATURE_BTI_DEFAULT
    bti jc
#endif
.endm

.macro END name
    .cfi_endproc
    .size \name, . - \name
.endm

.macro LOAD_ADDRESS register, symbol
    adrp \register, \symbol
    add \register, \register, :lo12:\symbol
.endm

/* Defines `name`, which calls target(x0, x1, x2, the caller's frame). */
.macro WITH_FRAME name, target
FUNCTION \name
    LOAD_ADDRESS x9, \target
    b unspool_capture
END \name
.endm

/* Applies `pair`, which is ldp or stp, to x2-x29 and the struct unspool_aarch64_context at sp. */
.macro MOVE_X2_TO_X29 pair
    \pair x2, x3, [sp, #16]
    \pair x4, x5, [sp, #32]
    \pair x6, x7, [sp, #48]
    \pair x8, x9, [sp, #64]
    \pair x10, x11, [sp, #80]
    \pair x12, x13, [sp, #96]
    \pair x14, x15, [sp, #112]
    \pair x16, x17, [sp, #128]
    \pair x18, x19, [sp, #144]
    \pair x20, x21, [sp, #160]
    \pair x22, x23, [sp, #176]
    \pair x24, x25, [sp, #192]
    \pair x26, x27, [sp, #208]
    \pair x28, x29, [sp, #224]
.endm

/* Completes the context at sp, which holds x0 and x1. x0 is SP_EL1 as the exception found it. */
.macro SAVE_CONTEXT
    MOVE_X2_TO_X29 stp
    mrs x1, elr_el1
    mrs x2, spsr_el1
    stp x1, x2, [sp, #8 * UNSPOOL_AARCH64_PC]
    mrs x3, sp_el0
    tst x2, #1
    csel x0, x0, x3, ne
    stp x30, x0, [sp, #8 * 30]
    mrs x1, esr_el1
    mrs x2, far_el1
    stp x1, x2, [sp, #8 * UNSPOOL_AARCH64_ESR]
.endm

#endif
