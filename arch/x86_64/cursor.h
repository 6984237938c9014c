/* The assembler macros that core/cursor.h asks for. */
/* clang-format off */
#ifndef UNSPOOL_X86_64_CURSOR_H
#define UNSPOOL_X86_64_CURSOR_H

#include "asm.h"

#define CURSOR_SIZE ((REG(UNSPOOL_COLUMNS) + 8) | 8)

.macro WITH_CURSOR name, target, then
FUNCTION \name
    mov (%rsp), %r8
    lea 8(%rsp), %r9
    sub $CURSOR_SIZE, %rsp
    .cfi_adjust_cfa_offset CURSOR_SIZE
    STORE_PRESERVED %r8, %r9
    mov %rsp, %rcx
    call \target
    add $CURSOR_SIZE, %rsp
    .cfi_adjust_cfa_offset -CURSOR_SIZE
.ifb \then
    ret
.else
    mov %rax, %rdi
    jmp \then
.endif
END \name
.endm

.macro STORE_PRESERVED pc, sp
    mov \pc, REG(0)(%rsp)
    mov \sp, REG(1)(%rsp)
    mov %rbp, REG(3)(%rsp)
    mov %rbx, REG(4)(%rsp)
    .irp n, 12, 13, 14, 15
    mov %r\n, REG(\n - 7)(%rsp)
    .endr
.endm

.macro SAME_AS name, target
FUNCTION \name
    jmp \target
END \name
.endm

#endif
