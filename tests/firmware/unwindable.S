/* Thumb functions without CFI, or with wrong CFI, for `unspool check`. */
    .syntax unified
    .thumb
    .cfi_sections .debug_frame

.macro FUNCTION name
    .global \name
    .type \name, %function
\name:
.endm

.macro END name
    .size \name, . - \name
.endm

FUNCTION no_cfi
    push {r4, lr}
    bl silent_push
    pop {r4, pc}
END no_cfi

FUNCTION silent_push
    .cfi_startproc
    push {r4, r5}
    movs r4, #0
    pop {r4, r5}
    bx lr
    .cfi_endproc
END silent_push

#ifdef HOPELESS
FUNCTION loses_lr
    mov lr, r0
    bx lr
END loses_lr

FUNCTION unbalanced
    cbz r0, 1f
    push {r0}
1:  bx lr
END unbalanced

FUNCTION switches_stack
    mov sp, r0
    bx lr
END switches_stack
#endif
