/* The entries of a backtrace; core/trace.h describes what they do. */
#include "../select.h"

#if UNSPOOL_X86_64
#include "asm.h"

/* struct unspool_trace: three arguments, then a short frame. */
#define FRAME 24
#define SIZE ((FRAME + REG(3 + UNSPOOL_FRAME_POINTERS)) | 8)

FUNCTION backtrace
    xor %edx, %edx
    test %esi, %esi
    cmovs %edx, %esi
    jmp unspool_backtrace
END backtrace
    .weak backtrace /* firmware may have its own of that name */

FUNCTION unspool_backtrace
    mov (%rsp), %rax
    lea 8(%rsp), %rcx
    sub $SIZE, %rsp
    .cfi_adjust_cfa_offset SIZE
    mov %rdi, (%rsp)
    mov %rsi, 8(%rsp)
    mov %rdx, 16(%rsp)
    mov %rax, FRAME + REG(0)(%rsp)
    mov %rcx, FRAME + REG(1)(%rsp)
    mov %rbp, FRAME + REG(3)(%rsp)
    mov %rsp, %rdi
    call *unspool_chosen_tracer(%rip)
    test %rax, %rax
    js 1f
    add $SIZE, %rsp
    .cfi_adjust_cfa_offset -SIZE
    ret
    .cfi_adjust_cfa_offset SIZE
1:  mov (%rsp), %rdi
    mov 8(%rsp), %rsi
    mov 16(%rsp), %rdx
    add $SIZE, %rsp
    .cfi_adjust_cfa_offset -SIZE
    lea unspool_trace_fully(%rip), %rax
    jmp unspool_capture
END unspool_backtrace
#endif
