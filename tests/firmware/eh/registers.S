/* call_with_filled_registers(function, seed), as checking.h describes it. Register n gets seed + n.
 * It has no unwind information: nothing is meant to pass it. */
    .section .text.call_with_filled_registers, "ax", %progbits
    .balign 4
    .global call_with_filled_registers
    .type call_with_filled_registers, %function

#if defined(__arm__)
    .syntax unified
    .thumb
.macro COUNT_IF_NOT register, offset
    mov r2, \register
    subs r2, r2, r1
    cmp r2, #\offset
    beq 1f
    adds r0, #1
1:
.endm
call_with_filled_registers:
    push {r4-r7, lr}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    push {r1, r4-r7}
#ifndef __SOFTFP__
    vpush {d8-d15}
    .irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    add r2, r1, #\n
    vmov s\n, r2
    .endr
#endif
    .irp n, 4,5,6,7,8,9,10,11
    movs r2, #\n
    adds r2, r1
    mov r\n, r2
    .endr
    blx r0
    movs r0, #0
#ifndef __SOFTFP__
    ldr r1, [sp, #64]
    .irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    vmov r3, s\n
    COUNT_IF_NOT r3, \n
    .endr
    vpop {d8-d15}
#endif
    pop {r1}
    .irp n, 4,5,6,7,8,9,10,11
    COUNT_IF_NOT r\n, \n
    .endr
    pop {r4-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    pop {r4-r7, pc}

#elif defined(__aarch64__)
#define INTEGERS 19,20,21,22,23,24,25,26,27,28,29
#define FLOATS 8,9,10,11,12,13,14,15
.macro COUNT_IF_NOT register, offset
    sub x2, \register, x1
    cmp x2, #\offset
    cinc x0, x0, ne
.endm
call_with_filled_registers:
    sub sp, sp, #256
    stp x1, x30, [sp]
    .irp n, INTEGERS
    str x\n, [sp, #8 * \n]
    add x\n, x1, #\n
    .endr
    .irp n, FLOATS
    str d\n, [sp, #8 * \n]
    add x2, x1, #\n
    fmov d\n, x2
    .endr
    blr x0
    mov x0, #0
    ldp x1, x30, [sp]
    .irp n, INTEGERS
    COUNT_IF_NOT x\n, \n
    ldr x\n, [sp, #8 * \n]
    .endr
    .irp n, FLOATS
    fmov x3, d\n
    COUNT_IF_NOT x3, \n
    ldr d\n, [sp, #8 * \n]
    .endr
    add sp, sp, #256
    ret

#elif defined(__mips__)
#define INTEGERS 16,17,18,19,20,21,22,23,30
#ifdef __mips64
#define FLOATS 24,25,26,27,28,29,30,31
#define STORE sd
#define LOAD ld
#define ADDIU daddiu
#else
#define FLOATS 20,22,24,26,28,30
#define STORE sw
#define LOAD lw
#define ADDIU addiu
#endif
.macro COUNT_IF_NOT register, offset
    ADDIU $3, $5, \offset
    xor $3, \register
    sltu $3, $0, $3
    addu $2, $3
.endm
call_with_filled_registers:
    ADDIU $sp, -512
    STORE $31, 32($sp)
    STORE $5, 40($sp)
    .irp n, INTEGERS
    STORE $\n, 8 * \n($sp)
    ADDIU $\n, $5, \n
    .endr
    .irp n, FLOATS
    sdc1 $f\n, 256 + 8 * \n($sp)
    ADDIU $3, $5, 100 + \n
    mtc1 $3, $f\n
    ADDIU $3, $5, 200 + \n
    mthc1 $3, $f\n
    .endr
    move $25, $4
    jalr $25
    move $2, $0
    LOAD $5, 40($sp)
    .irp n, INTEGERS
    COUNT_IF_NOT $\n, \n
    LOAD $\n, 8 * \n($sp)
    .endr
    .irp n, FLOATS
    mfc1 $6, $f\n
    COUNT_IF_NOT $6, 100 + \n
    mfhc1 $6, $f\n
    COUNT_IF_NOT $6, 200 + \n
    ldc1 $f\n, 256 + 8 * \n($sp)
    .endr
    LOAD $31, 32($sp)
    ADDIU $sp, 512
    jr $31

#elif defined(__x86_64__)
call_with_filled_registers:
    .irp r, rbx,rbp,r12,r13,r14,r15
    push %\r
    inc %rsi
    mov %rsi, %\r
    .endr
    push %rsi
    call *%rdi
    pop %rsi
    xor %eax, %eax
    .irp r, r15,r14,r13,r12,rbp,rbx
    cmp %rsi, %\r
    je 1f
    inc %eax
1:  dec %rsi
    pop %\r
    .endr
    ret
#endif
    .size call_with_filled_registers, . - call_with_filled_registers
