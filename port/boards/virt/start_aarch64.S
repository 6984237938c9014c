#include "../../../arch/select.h"

#include "../../../arch/arm/aarch64_asm.h"
#include "memory_map.h"

#define CPACR_FLOATS_ON (3 << 20)
#define TCR_4_GIB_AND_NO_UPPER_HALF (32 | 1 << 23)
#define SCTLR_MMU 1

MEMORY_MAP 0

.macro VECTOR target
    .balign 128
#ifdef BOARD_WITHOUT_FAULT_ENTRY
    mov x0, #2
    b board_exit
#else
    b \target
#endif
.endm

/* From EL1 on SP_EL0, from EL1 on SP_EL1, and from EL0. */
    .section .vectors, "ax", %progbits
    .balign 2048
vectors:
    .rept 3
    VECTOR board_fault
    VECTOR unspool_aarch64_exception_entry
    VECTOR unspool_aarch64_exception_entry
    VECTOR board_fault
    .endr

#ifndef BOARD_WITHOUT_FAULT_ENTRY
/* Firmware can define its own. */
    .weak board_fault
FUNCTION board_default_fault
board_fault:
    .cfi_undefined x30
    b unspool_fault_entry
END board_default_fault
#endif

FUNCTION board_reset
    .cfi_undefined x30
    LOAD_ADDRESS x0, vectors
    msr vbar_el1, x0
    mov x0, #CPACR_FLOATS_ON
    msr cpacr_el1, x0
    mov x0, #MAIR_DEVICE_THEN_NORMAL
    msr mair_el1, x0
    mov x0, #TCR_4_GIB_AND_NO_UPPER_HALF & 0xffff
    movk x0, #TCR_4_GIB_AND_NO_UPPER_HALF >> 16, lsl #16
    msr tcr_el1, x0
    LOAD_ADDRESS x0, board_memory_map
    msr ttbr0_el1, x0
    isb
    mrs x0, sctlr_el1
    orr x0, x0, #SCTLR_MMU
    msr sctlr_el1, x0
    isb
    LOAD_ADDRESS x0, board_ram_end
    mov sp, x0
    bl board_start
END board_reset

/* Tasks run on SP_EL0, and handlers on SP_EL1. */
FUNCTION board_run_task
    .cfi_undefined x30
    msr spsel, #0
    mov sp, x1
    mov x30, x2
    mov x16, x0
    br x16
END board_run_task

FUNCTION board_exit
    .cfi_undefined x30
    mov x1, #0x0026 /* semihosting: the application exits */
    movk x1, #2, lsl #16
    stp x1, x0, [sp, #-16]!
    mov x1, sp
    mov x0, #0x20
1:  hlt #0xf000
    b 1b
END board_exit
