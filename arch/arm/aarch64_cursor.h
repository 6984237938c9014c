/* The assembler macros that core/cursor.h asks for. */
/* clang-format off */
#ifndef UNSPOOL_AARCH64_CURSOR_H
#define UNSPOOL_AARCH64_CURSOR_H

#include "aarch64_asm.h"

#define CURSOR_SIZE ALIGNED(REG(UNSPOOL_COLUMNS + UNSPOOL_FLOATS) + 16)

    .arch_extension fp

/* Applies `pair`, which is ldp or stp, to x19-x28, d8-d15 and the cursor at `base`. */
.macro MOVE_PRESERVED pair, base
    \pair x19, x20, [\base, #REG(4)]
    \pair x21, x22, [\base, #REG(6)]
    \pair x23, x24, [\base, #REG(8)]
    \pair x25, x26, [\base, #REG(10)]
    \pair x27, x28, [\base, #REG(12)]
    \pair d8, d9, [\base, #REG(UNSPOOL_COLUMNS)]
    \pair d10, d11, [\base, #REG(UNSPOOL_COLUMNS + 2)]
    \pair d12, d13, [\base, #REG(UNSPOOL_COLUMNS + 4)]
    \pair d14, d15, [\base, #REG(UNSPOOL_COLUMNS + 6)]
.endm

.macro WITH_CURSOR name, target, then
FUNCTION \name
    mov x3, sp
    sub sp, sp, #CURSOR_SIZE
    .cfi_def_cfa_offset CURSOR_SIZE
    str x30, [sp, #CURSOR_SIZE - 8]
    .cfi_offset x30, -8
    stp x30, x3, [sp, #REG(0)]
    str x29, [sp, #REG(3)]
    MOVE_PRESERVED stp, sp
    mov x3, sp
    bl \target
    ldr x30, [sp, #CURSOR_SIZE - 8]
    .cfi_restore x30
    add sp, sp, #CURSOR_SIZE
    .cfi_def_cfa_offset 0
.ifb \then
    ret
.else
    b \then
.endif
END \name
.endm

.macro SAME_AS name, target
FUNCTION \name
    b \target
END \name
.endm

#endif
