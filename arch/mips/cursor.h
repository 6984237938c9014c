/* The assembler macros that core/cursor.h asks for. */
/* clang-format off */
#ifndef UNSPOOL_MIPS_CURSOR_H
#define UNSPOOL_MIPS_CURSOR_H

#include "asm.h"

#ifndef UNSPOOL_FLOATS
#define UNSPOOL_FLOATS 0
#endif
#define FLOAT(index) (REG(UNSPOOL_COLUMNS) + 8 * (index))
#define CURSOR_SIZE ALIGNED(HOME + FLOAT(UNSPOOL_FLOATS) + 2 * WORD)

/* Applies `word` and `double` to the preserved registers but sp, and the cursor at `at(base)`. */
.macro MOVE_PRESERVED word, double, at, base
    \word $fp, \at + REG(3)(\base)
    .irp n, 16,17,18,19,20,21,22,23
    \word $\n, \at + REG(\n - 12)(\base)
    .endr
    \word $gp, \at + REG(12)(\base)
#if UNSPOOL_FLOATS == 8
    .irp n, 24,25,26,27,28,29,30,31
    \double $f\n, \at + FLOAT(\n - 24)(\base)
    .endr
#elif UNSPOOL_FLOATS
    .irp n, 20,22,24,26,28,30
    \double $f\n, \at + FLOAT(\n / 2 - 10)(\base)
    .endr
#endif
.endm

.macro WITH_CURSOR name, target, then
FUNCTION \name
    move $7, $sp
    ADDIU $sp, -CURSOR_SIZE
    .cfi_def_cfa_offset CURSOR_SIZE
    STORE $ra, CURSOR_SIZE - WORD($sp)
    .cfi_offset 31, -WORD
    STORE $ra, HOME + REG(0)($sp)
    STORE $7, HOME + REG(1)($sp)
    MOVE_PRESERVED STORE, sdc1, HOME, $sp
    .set noreorder
    jal \target
    ADDIU $7, $sp, HOME
    LOAD $ra, CURSOR_SIZE - WORD($sp)
    .cfi_restore 31
.ifb \then
    jr $ra
.else
    move $4, $2
    j \then
.endif
    ADDIU $sp, CURSOR_SIZE
    .set reorder
END \name
.endm

.macro SAME_AS name, target
FUNCTION \name
    j \target
END \name
.endm

#endif
