/* Saves the registers on the emergency stack, so the exception modes need no stacks of their own. */
#include "../select.h"

#if UNSPOOL_CORTEX_AR
#include "arm32_asm.h"
#include "cortex_ar.h"

#define PREFETCH_ABORT 3
#define DATA_ABORT 4
#define TPIDRPRW(register) p15, 0, register, c13, c0, 4

/* No register is free, and this mode's sp is the interrupted one if it faulted in this mode. */
.macro FAULT_ENTRY name, find_taken:vararg
FUNCTION \name, arm
    .cantunwind
    .cfi_undefined lr
    cpsid if
    mcr TPIDRPRW(sp)
    ldr sp, =unspool_fault_stack_top
    ldr sp, [sp]
    sub sp, sp, #UNSPOOL_CONTEXT_SIZE
    stm sp, {r0-r7}
    \find_taken
    b unspool_arm_finish_fault_entry
END \name
.endm

FAULT_ENTRY unspool_fault_entry, mrs r1, cpsr
FAULT_ENTRY unspool_arm_prefetch_abort_entry, mov r1, #PREFETCH_ABORT
FAULT_ENTRY unspool_arm_data_abort_entry, mov r1, #DATA_ABORT

FUNCTION unspool_arm_finish_fault_entry, arm
    .cantunwind
    .cfi_undefined lr
    and r1, r1, #UNSPOOL_MODE_MASK
    mov r4, sp
    mrs r2, spsr
    str lr, [r4, #UNSPOOL_CONTEXT_PC]
    str r2, [r4, #UNSPOOL_CONTEXT_CPSR]
    mrc TPIDRPRW(r0)
    mov sp, r0
    ENTER_BANK_OF r2, r3
    add r0, r4, #UNSPOOL_CONTEXT_R8
    stm r0, {r8-r12}
    str sp, [r4, #UNSPOOL_CONTEXT_SP]
    str lr, [r4, #UNSPOOL_CONTEXT_LR]
    /* In System mode, a fault in the report overwrites no live lr. */
    cps #UNSPOOL_MODE_SYSTEM
    mov sp, r4
    mov r0, r4
    bl unspool_arm_complete_context
    mov r0, r4
    bl unspool_arm_fault
END unspool_arm_finish_fault_entry
#endif
