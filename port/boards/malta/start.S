#include "../../../arch/select.h"

#include "../../../arch/mips/asm.h"

#if WORD == 8
#define STATUS_FPU_ON 0x24000000 /* with all 32 registers */
#else
#define STATUS_FPU_ON 0x20000000
#endif

/* The library may be in another instruction set. */
.macro JUMP target
    LOAD_ADDRESS $26, \target
    jr $26
.endm

    .set nomicromips

/* The processor's vectors, from EBase. */
    .section .vectors, "ax", @progbits
    .balign 4096
vectors:
    .set noat
    j fault
    .org 0x180
    mfc0 $26, $13
    andi $26, 0x7c
#ifndef BOARD_WITHOUT_FAULT_ENTRY
    bnez $26, fault
    JUMP unspool_mips_exception_entry
fault:
    j board_fault
#else
fault:
    li $4, 2
    j board_exit
#endif
    .set at

#ifndef BOARD_WITHOUT_FAULT_ENTRY
/* Firmware can define its own. */
    .weak board_fault
FUNCTION board_default_fault
board_fault:
    .cfi_undefined 31
    .set noat
    JUMP unspool_fault_entry
    .set at
END board_default_fault
#endif

FUNCTION board_reset
    .cfi_undefined 31
    LOAD_ADDRESS $2, vectors
    mtc0 $2, $15, 1
    li $2, STATUS_FPU_ON
    mtc0 $2, $12
    ehb
    LOAD_ADDRESS $sp, board_ram_end - HOME
    jal board_start
END board_reset

/* Debian's libstdc++ is position-independent, and finds its data from t9. */
FUNCTION board_construct
    move $25, $4
    jr $25
END board_construct

FUNCTION board_run_task
    .cfi_undefined 31
    move $25, $4
    move $sp, $5
    move $31, $6
    jr $25
END board_run_task

FUNCTION board_exit
    li $25, 1
1:  sdbbp 1
    b 1b
END board_exit
