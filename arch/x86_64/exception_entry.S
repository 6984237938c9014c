/* Entries for interrupts and exceptions that the firmware handles and returns from. They save the
 * registers and describe them, so that a trace goes on into the interrupted code. */
#include "../select.h"

#if UNSPOOL_X86_64
#include "asm.h"

STUBS unspool_x86_64_exception_stubs, 256, unspool_x86_64_exception_entry

FUNCTION unspool_x86_64_exception_entry
    INTERRUPT_FRAME
    .cfi_def_cfa_offset 24
    .irp register, PUSHED
    push %\register
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %\register, 0
    .endr
    cld
    mov %rsp, %rdi
    call unspool_port_x86_64_exception
    .irp register, POPPED
    pop %\register
    .cfi_adjust_cfa_offset -8
    .cfi_restore %\register
    .endr
    add $16, %rsp
    .cfi_def_cfa_offset 8
    iretq
END unspool_x86_64_exception_entry
#endif
