/* Shared by the x86_64 entries. */
/* clang-format off */
#ifndef UNSPOOL_X86_64_ASM_H
#define UNSPOOL_X86_64_ASM_H

#define REG(column) (8 * (2 + (column)))

/* The general registers of struct unspool_x86_64_context, in the order of pushing and popping. */
#define PUSHED r15, r14, r13, r12, r11, r10, r9, r8, rbp, rdi, rsi, rdx, rcx, rbx, rax
#define POPPED rax, rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15

/* The vectors for which the processor pushes an error code: 8, 10-14, 17, 21, 29 and 30. */
#define HAS_ERROR_CODE(vector) (((vector) < 32) & (0x60227d00 >> ((vector) & 31)) & 1)

    .section .note.GNU-stack, "", @progbits

.macro FUNCTION name
    .section .text.\name, "ax", @progbits
    .balign 16
    .global \name
    .type \name, @function
\name:
    .cfi_startproc
.endm

.macro END name
    .cfi_endproc
    .size \name, . - \name
.endm

/* Defines `name`, which calls target(rdi, rsi, rdx, the caller's frame). */
.macro WITH_FRAME name, target
FUNCTION \name
    lea \target(%rip), %rax
    jmp unspool_capture
END \name
.endm

/* Describes what the processor pushed, with the CFA just above rip. */
.macro INTERRUPT_FRAME
    .cfi_signal_frame
    .cfi_offset %rsp, 16
.endm

/* Defines `name`: `count` stubs of 16 bytes, each of which goes to `target` with an error code, if
 * only 0, and its vector on the stack. */
.macro STUBS name, count, target
FUNCTION \name
    INTERRUPT_FRAME
    .set .Lvector, 0
    .rept \count
    .if HAS_ERROR_CODE(.Lvector) == 0
    .cfi_def_cfa_offset 8
    push $0
    .endif
    .cfi_def_cfa_offset 16
    push $.Lvector
    .cfi_def_cfa_offset 24
    jmp \target
    .balign 16, 0xcc
    .set .Lvector, .Lvector + 1
    .endr
END \name
.endm

#endif
