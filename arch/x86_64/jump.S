/* unspool_jump_to_cursor(rdi, rsi, cursor). rsp moves last, as an interrupt may overwrite the cursor
 * from then on. */
#include "../select.h"

#if UNSPOOL_X86_64
#include "cursor.h"

FUNCTION unspool_jump_to_cursor
    mov REG(3)(%rdx), %rbp
    mov REG(4)(%rdx), %rbx
    .irp n, 12, 13, 14, 15
    mov REG(\n - 7)(%rdx), %r\n
    .endr
    mov REG(0)(%rdx), %rcx
    mov %rdi, %rax
    mov REG(1)(%rdx), %rsp
    .cfi_def_cfa_offset 0
    .cfi_register %rip, %rcx
    mov %rsi, %rdx
    jmp *%rcx
END unspool_jump_to_cursor
#endif
