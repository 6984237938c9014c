/* Captures the registers of a call. */
#include "../select.h"

#if UNSPOOL_IA64
#include "asm.h"

#define FLOATS_AT (SCRATCH_AREA + ALIGNED(REG(UNSPOOL_COLUMNS)))
#define SIZE (FLOATS_AT + 16 * UNSPOOL_IA64_PRESERVED_FLOATS)

/* WITH_FRAME comes here with its target in r14, and what follows that in r2. */
FUNCTION unspool_capture
    .prologue
    .regstk 3, 5, 5, 0
    .save ar.pfs, loc0
    alloc loc0 = ar.pfs, 3, 5, 5, 0
    mov out2 = sp
    .save rp, loc1
    mov loc1 = b0 ;;
    .fframe SIZE
    add sp = -SIZE, sp ;;
    .body
    mov loc2 = r14
    mov loc3 = r2
    add loc4 = SCRATCH_AREA, sp
    add out0 = SCRATCH_AREA, sp
    mov out1 = loc1
    mov out3 = loc0
    mov out4 = ar.bsp
    br.call.sptk b0 = unspool_ia64_save_short ;;

    add r2 = REG(UNSPOOL_IA64_PR), loc4
    add r3 = FLOATS_AT, sp
    mov r14 = pr
    mov r15 = ar.unat
    mov r16 = ar.lc
    mov r17 = ar.fpsr
    mov r18 = 0 ;;
    .irp n, 4,5,6,7
    tnat.nz p6, p0 = r\n ;;
(p6) add r18 = 1 << \n, r18
    .endr
    mov r19 = b1
    mov r20 = b2
    mov r21 = b3
    mov r22 = b4
    mov r23 = b5 ;;
    .irp n, 14,15,16,17,18
    st8 [r2] = r\n, 8 ;;
    .endr
    .irp n, 4,5,6,7
    st8.spill [r2] = r\n, 8 ;;
    .endr
    mov ar.unat = r15
    .irp n, 19,20,21,22,23
    st8 [r2] = r\n, 8 ;;
    .endr
    .irp n, PRESERVED_FLOATS
    st8 [r2] = r3, 8
    stf.spill [r3] = f\n, 16 ;;
    .endr

    mov b6 = loc2
    mov out0 = in0
    mov out1 = in1
    mov out2 = in2
    mov out3 = loc4
    br.call.sptk b0 = b6 ;;
    cmp.eq p6, p0 = 0, loc3
    mov b6 = loc3
    mov b0 = loc1
    mov ar.pfs = loc0
    mov in0 = r8
    .restore sp
    add sp = SIZE, sp
(p6) br.ret.sptk b0 ;;
    alloc r2 = ar.pfs, 0, 0, 1, 0
    br.sptk b6 ;;
END unspool_capture
#endif
