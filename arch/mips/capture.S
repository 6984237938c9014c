/* Calls t9(a0, a1, a2, frame), with the preserved registers of the caller in a full frame. */
#include "../select.h"

#if UNSPOOL_MIPS
#include "asm.h"

#define SIZE ALIGNED(HOME + REG(UNSPOOL_COLUMNS) + WORD)

FUNCTION unspool_capture
    move $7, $sp
    ADDIU $sp, -SIZE
    .cfi_def_cfa_offset SIZE
    STORE $ra, SIZE - WORD($sp)
    .cfi_offset 31, -WORD
    STORE $ra, HOME + REG(0)($sp)
    STORE $7, HOME + REG(1)($sp)
    STORE $fp, HOME + REG(3)($sp)
    .irp n, 16,17,18,19,20,21,22,23
    STORE $\n, HOME + REG(\n - 12)($sp)
    .endr
    STORE $gp, HOME + REG(12)($sp)
    ADDIU $7, $sp, HOME
    jalr $25
    LOAD $ra, SIZE - WORD($sp)
    .cfi_restore 31
    .set noreorder
    jr $ra
    ADDIU $sp, SIZE
    .set reorder
END unspool_capture
#endif
