/* Moves to the emergency stack, since the faulting one may be the cause, and reports from there. */
#include "../select.h"

#if UNSPOOL_X86_64
#include "asm.h"

STUBS unspool_x86_64_fault_stubs, 32, unspool_x86_64_fault_entry

FUNCTION unspool_fault_entry
    .cfi_undefined %rip
    /* The processor aligns rsp to 16, then pushes five words, or six with an error code. */
    test $8, %spl
    jz 1f
    push $0
1:  push $UNSPOOL_X86_64_UNKNOWN_VECTOR
    jmp unspool_x86_64_fault_entry
END unspool_fault_entry

FUNCTION unspool_x86_64_fault_entry
    .cfi_undefined %rip
    cli
    push %rax
    mov %rsp, %rax
    mov unspool_fault_stack_top(%rip), %rsp
    .irp word, 7, 6, 5, 4, 3, 2, 1
    push 8 * \word(%rax)
    .endr
    mov (%rax), %rax
    .irp register, PUSHED
    push %\register
    .endr
    cld
    mov %rsp, %rdi
    call unspool_x86_64_fault
END unspool_x86_64_fault_entry
#endif
