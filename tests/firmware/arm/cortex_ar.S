#include "../../../arch/arm/arm32_asm.h"

FUNCTION run_in_mode, arm
    .cantunwind
    .cfi_undefined lr
    orr r2, r2, #0xc0
    msr cpsr_c, r2
    mov sp, r1
    mov lr, #0
    bx r0
END run_in_mode

#ifdef FAULT_VECTOR
    .section .text.board_fault
    .arm
    .global board_fault
board_fault:
    b FAULT_VECTOR
#endif
