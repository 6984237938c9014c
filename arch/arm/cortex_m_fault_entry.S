/* Leaves the faulting stack, which may be the cause, without writing to it. */
#include "../select.h"

#if UNSPOOL_CORTEX_M
#include "arm32_asm.h"

    .global unspool_backtrace_again /* reports hold the full walk, so backtraces can use it */

FUNCTION unspool_fault_entry
    .cantunwind
    .cfi_undefined lr
    cpsid i
#if UNSPOOL_CORTEX_M >= 8
    mrs r0, msplim
    movs r1, #0
    msr msplim, r1
#endif
    mov r3, sp
    ldr r1, =unspool_fault_stack_top
    ldr r1, [r1]
    mov sp, r1
    ldr r1, =unspool_fault_from
    mov r12, r1
    ldr r1, =unspool_capture_with_sp
    bx r1
END unspool_fault_entry
#endif
