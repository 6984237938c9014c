/* Calls rax(rdi, rsi, rdx, frame), with the preserved registers of the caller in a full frame. */
#include "../select.h"

#if UNSPOOL_X86_64
#include "asm.h"

#define SIZE (REG(UNSPOOL_COLUMNS) | 8)

FUNCTION unspool_capture
    mov (%rsp), %r8
    lea 8(%rsp), %r9
    sub $SIZE, %rsp
    .cfi_adjust_cfa_offset SIZE
    mov %r8, REG(0)(%rsp)
    mov %r9, REG(1)(%rsp)
    mov %rbp, REG(3)(%rsp)
    mov %rbx, REG(4)(%rsp)
    .irp n, 12, 13, 14, 15
    mov %r\n, REG(\n - 7)(%rsp)
    .endr
    mov %rsp, %rcx
    call *%rax
    add $SIZE, %rsp
    .cfi_adjust_cfa_offset -SIZE
    ret
END unspool_capture
#endif
