/* The start-up code of the Cortex-A and Cortex-R boards. main() runs in Supervisor mode. */
#include "../../../arch/select.h"

#include "../../../arch/arm/arm32_asm.h"
#include "../../../arch/arm/cortex_ar.h"

#define CPACR_FLOATS_ON (0xf << 20)
#define FPEXC_ENABLED (1 << 30)

/* They work from any address, so a board can copy them to 0. */
    .section .vectors, "ax", %progbits
    .arm
    .balign 32
    .global board_vectors
board_vectors:
    udf #0 /* where a null pointer leads; QEMU starts at the ELF's entry */
    .rept 7
    ldr pc, [pc, #24]
    .endr
    .word 0, board_fault, board_fault, board_fault, board_fault, 0, board_irq, board_irq

/* Firmware can define its own. */
.macro DEFAULT_HANDLER name, target
FUNCTION \name, arm
    .weak \name
    .cantunwind
    .cfi_undefined lr
#ifdef BOARD_WITHOUT_FAULT_ENTRY
    ldr sp, =board_ram_end
    mov r0, #2
    b board_exit
#else
    b \target
#endif
END \name
.endm

DEFAULT_HANDLER board_fault, unspool_fault_entry
DEFAULT_HANDLER board_irq, unspool_arm_exception_entry

FUNCTION board_reset, arm
    .cantunwind
    .cfi_undefined lr
    ldr sp, =board_ram_end
#ifdef __ARM_FP
    mov r0, #CPACR_FLOATS_ON
    mcr p15, 0, r0, c1, c0, 2
    isb
    mov r0, #FPEXC_ENABLED
    vmsr fpexc, r0
#endif
    bl board_init_memory
    bl board_start
END board_reset

/* Tasks run in System mode. */
FUNCTION board_run_task, arm
    .cantunwind
    .cfi_undefined lr
    cps #UNSPOOL_MODE_SYSTEM
    mov sp, r1
    mov lr, r2
    bx r0
END board_run_task

FUNCTION board_exit, arm
    .cantunwind
    .cfi_undefined lr
    mov r1, r0
    ldr r0, =0x20026 /* semihosting: the application exits */
    push {r0, r1}
    mov r1, sp
    mov r0, #0x20
1:  svc #0x123456
    b 1b
END board_exit
