/* Calls r12(r0, r1, r2, frame), with the preserved registers of the caller in a full frame. */
#include "../select.h"

#if UNSPOOL_ARM32
#include "arm32_asm.h"

#define FRAME_SIZE REG(UNSPOOL_COLUMNS)

FUNCTION unspool_capture
    mov r3, sp
/* For an entry that has changed stacks: the caller's sp is in r3. */
    .global unspool_capture_with_sp
    .type unspool_capture_with_sp, %function
unspool_capture_with_sp:
    push {r4, lr}
    .save {r4, lr}
    .cfi_def_cfa_offset 8
    .cfi_offset r4, -8
    .cfi_offset lr, -4
    sub sp, #FRAME_SIZE
    .pad #FRAME_SIZE
    .cfi_def_cfa_offset FRAME_SIZE + 8
    str r3, [sp, #REG(1)]
    str r7, [sp, #REG(3)]
    str r4, [sp, #REG(5)]
    str r5, [sp, #REG(6)]
    str r6, [sp, #REG(7)]
    STORE_HIGH lr, 0
    STORE_HIGH r11, 4
    STORE_HIGH r8, 8
    STORE_HIGH r9, 9
    STORE_HIGH r10, 10
    mov r3, sp
    blx r12
    add sp, #FRAME_SIZE
    .cfi_def_cfa_offset 8
    pop {r4, pc}
END unspool_capture
#endif
