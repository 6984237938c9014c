/* The assembly that tests/firmware/eh/ needs, for IA-64. */
/* clang-format off */
#define GRS 4,5,6,7
#define FRS 2,3,4,5,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31

    .text
    .auto

.macro CALL_POINTER pointer, saved_gp
    mov \saved_gp = gp
    ld8 r2 = [\pointer], 8
    ld8 gp = [\pointer]
    mov b6 = r2
    br.call.sptk b0 = b6
    mov gp = \saved_gp
.endm

.macro COUNT_IF_NOT register, offset
    add r3 = \offset, r33
    cmp.ne p6, p0 = \register, r3
(p6) add r8 = 1, r8
.endm

/* call_with_filled_registers(function, seed), as checking.h describes it. rn and fn get seed + n. */
    .balign 16
    .global call_with_filled_registers
    .proc call_with_filled_registers
call_with_filled_registers:
    .prologue 0xc, r34
    alloc r35 = ar.pfs, 2, 8, 0, 0
    mov r34 = b0
    .save.g 0xf, r37
    mov r37 = r4
    mov r38 = r5
    mov r39 = r6
    mov r40 = r7
    .save.b 0x4, r41
    mov r41 = b3
    .fframe 320
    add sp = -320, sp
    add r14 = 16, sp
    .save.gf 0, 0xfffff
    .irp n, FRS
    stf.spill [r14] = f\n, 16
    .endr
    .body
    .irp n, GRS
    add r\n = \n, r33
    .endr
    .irp n, FRS
    add r2 = \n, r33
    setf.sig f\n = r2
    .endr
    mov b3 = r33
    CALL_POINTER r32, r36
    mov r8 = 0
    .irp n, GRS
    COUNT_IF_NOT r\n, \n
    .endr
    mov r2 = b3
    COUNT_IF_NOT r2, 0
    add r14 = 16, sp
    .irp n, FRS
    getf.sig r2 = f\n
    COUNT_IF_NOT r2, \n
    ldf.fill f\n = [r14], 16
    .endr
    mov r4 = r37
    mov r5 = r38
    mov r6 = r39
    mov r7 = r40
    mov b3 = r41
    mov ar.pfs = r35
    mov b0 = r34
    .restore sp
    add sp = 320, sp
    br.ret.sptk b0
    .endp call_with_filled_registers

#ifdef WITH_FOREIGN_FRAME
/* call_in_foreign(function), as abi.cpp describes it. */
    .balign 16
    .global call_in_foreign, foreign_pad, foreign_data, foreign_personality
    .proc call_in_foreign
call_in_foreign:
    .personality foreign_personality
    .prologue 0xc, r33
    alloc r34 = ar.pfs, 1, 3, 2, 0
    mov r33 = b0
    .body
    CALL_POINTER r32, r35
    br.sptk 1f
foreign_pad:
    mov out0 = r15
    mov out1 = r16
    br.call.sptk b0 = foreign_landed
    mov out0 = r8
    cmp.ne p6, p0 = 0, r8
(p6) br.call.sptk b0 = _Unwind_Resume
1:  mov ar.pfs = r34
    mov b0 = r33
    br.ret.sptk b0
    .handlerdata
foreign_data:
    data8 0
    .text
    .endp call_in_foreign
#endif
