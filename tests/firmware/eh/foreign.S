/* call_in_foreign(function), as abi.cpp describes it. */
    .section .text.call_in_foreign, "ax", %progbits
    .balign 4
    .global call_in_foreign, foreign_pad, foreign_data
    .type call_in_foreign, %function

#if defined(__arm__)
    .syntax unified
    .thumb
call_in_foreign:
    .fnstart
    push {r4, lr}
    .save {r4, lr}
    blx r0
1:  pop {r4, pc}
    nop
foreign_pad:
    bl foreign_landed
    cmp r0, #0
    beq 1b
    bl _Unwind_Resume
    .size call_in_foreign, . - call_in_foreign
    .personality foreign_personality
    .handlerdata
foreign_data:
    .word 0
    .fnend
#else
call_in_foreign:
    .cfi_startproc
    .cfi_personality 0, foreign_personality
    .cfi_lsda 0, foreign_data
#if defined(__aarch64__)
    stp x29, x30, [sp, #-16]!
    .cfi_def_cfa_offset 16
    .cfi_offset x30, -8
    blr x0
    b 1f
foreign_pad:
    bl foreign_landed
    cbz x0, 1f
    bl _Unwind_Resume
1:  ldp x29, x30, [sp], #16
    .cfi_def_cfa_offset 0
    .cfi_restore x30
    ret
#elif defined(__mips__)
#ifdef __mips64
#define sw sd
#define lw ld
#define addiu daddiu
#endif
    addiu $sp, -32
    .cfi_def_cfa_offset 32
    sw $31, 24($sp)
    .cfi_offset 31, -8
    move $25, $4
    jalr $25
    b 1f
foreign_pad:
    jal foreign_landed
    move $4, $2
    beqz $2, 1f
    jal _Unwind_Resume
1:  lw $31, 24($sp)
    addiu $sp, 32
    jr $31
#elif defined(__x86_64__)
    push %rax
    .cfi_def_cfa_offset 16
    call *%rdi
    jmp 1f
foreign_pad:
    mov %rax, %rdi
    mov %rdx, %rsi
    call foreign_landed
    mov %rax, %rdi
    test %rax, %rax
    jz 1f
    call _Unwind_Resume
1:  pop %rax
    .cfi_def_cfa_offset 8
    ret
#endif
    .cfi_endproc
    .size call_in_foreign, . - call_in_foreign

    .section .rodata.foreign_data, "a"
foreign_data:
    .byte 0
#endif
