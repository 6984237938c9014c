/* Saves the registers on the emergency stack, since the faulting one may be the cause. */
#include "../select.h"

#if UNSPOOL_AARCH64
#include "aarch64_asm.h"

FUNCTION unspool_fault_entry
    .cfi_undefined x30
    /* No register is free. The port's hooks may need the thread pointers, but not this timer. */
    msr cntv_cval_el0, x0
    adrp x0, unspool_fault_stack_top
    ldr x0, [x0, :lo12:unspool_fault_stack_top]
    str x1, [x0, #-16]
    mov x1, sp
    sub sp, x0, #CONTEXT_SIZE
    ldr x0, [x0, #-16]
    str x0, [sp, #8]
    mrs x0, cntv_cval_el0
    str x0, [sp]
    mov x0, x1
    SAVE_CONTEXT
    mov x0, sp
    bl unspool_aarch64_fault
END unspool_fault_entry
#endif
