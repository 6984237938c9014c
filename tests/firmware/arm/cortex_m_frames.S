#include "../../../arch/arm/arm32_asm.h"

.macro EXCEPTION_WITH_PADDING name, bytes
FUNCTION \name
    push {r4, lr}
    .save {r4, lr}
    .cfi_def_cfa_offset 8
    .cfi_offset r4, -8
    .cfi_offset lr, -4
    sub sp, #\bytes
    .pad #\bytes
    .cfi_def_cfa_offset 8 + \bytes
    mov r2, sp
    cmp r0, #0
    bne 1f
    svc #0
1:  ldr r0, [r0]
    add sp, #\bytes
    .cfi_def_cfa_offset 8
    pop {r4, pc}
END \name
.endm

EXCEPTION_WITH_PADDING with_aligned_sp, 8
EXCEPTION_WITH_PADDING with_misaligned_sp, 4
