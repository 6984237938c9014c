/* The entries of a backtrace; core/trace.h describes what they do. */
#include "../select.h"

#if UNSPOOL_ARM32
#include "arm32_asm.h"

/* struct unspool_trace: three arguments, then a short frame. lr goes above it. */
#define ARGUMENTS 12
#define SHORT_FRAME ((ARGUMENTS + REG(3 + UNSPOOL_FRAME_POINTERS)) / 8 * 8 + 4 - ARGUMENTS)
#define SIZE (ARGUMENTS + SHORT_FRAME + 4)

#if UNSPOOL_RULES_ARE_RARE
    .weak unspool_backtrace_again
#endif

FUNCTION backtrace, binding=weak /* firmware may have its own of that name */
    asrs r2, r1, #31
    bics r1, r2
    movs r2, #0
    ldr r3, =unspool_backtrace
    bx r3
END backtrace

FUNCTION unspool_backtrace
    mov r3, sp
    push {lr}
    .save {lr}
    .cfi_def_cfa_offset 4
    .cfi_offset lr, -4
    sub sp, #SHORT_FRAME
    .cfi_def_cfa_offset 4 + SHORT_FRAME
    push {r0-r2}
    .pad #SIZE - 4
    .cfi_def_cfa_offset SIZE
    mov r2, lr
    str r2, [sp, #ARGUMENTS + REG(0)]
    str r3, [sp, #ARGUMENTS + REG(1)]
    str r7, [sp, #ARGUMENTS + REG(3)]
#if UNSPOOL_FRAME_POINTERS == 2
    mov r2, r11
    str r2, [sp, #ARGUMENTS + REG(4)]
#endif
    mov r0, sp
    ldr r3, =unspool_chosen_tracer
    ldr r3, [r3]
    blx r3
    adds r1, r0, #1
    beq 1f
    .cfi_remember_state
    add sp, #SIZE - 4
    .cfi_def_cfa_offset 4
    pop {pc}
    .cfi_restore_state
#if __ARM_ARCH_ISA_THUMB >= 2
1:  ldr lr, [sp, #SIZE - 4]
#else
1:  ldr r3, [sp, #SIZE - 4]
    mov lr, r3
#endif
    .cfi_restore lr
    pop {r0-r2}
    .cfi_def_cfa_offset SIZE - ARGUMENTS
    add sp, #SIZE - ARGUMENTS
    .cfi_def_cfa_offset 0
#if __ARM_ARCH_ISA_THUMB >= 2
    b.w unspool_backtrace_again
#else
    ldr r3, =unspool_backtrace_again
    bx r3
#endif
END unspool_backtrace
#endif
