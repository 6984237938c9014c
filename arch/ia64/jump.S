/* Changes the registers of frames that have not returned; cursor.c says how these are called. */
#include "../select.h"

#if UNSPOOL_IA64
#include "asm.h"

/* unspool_ia64_jump(columns, end of the locals, ar.rnat, NaT bits of r4-r7, gp) */
FUNCTION unspool_ia64_jump
    add r2 = 8 * UNSPOOL_IA64_R4, r32
    mov ar.unat = r35
    mov gp = r36
    mov r8 = 0 /* what unw_getcontext() returns */
    mov r9 = r32
    mov r10 = r33
    mov r11 = r34 ;;
    .irp n, 4,5,6,7
    ld8.fill r\n = [r2], 8 ;;
    .endr
    .irp n, 1,2,3,4,5
    ld8 r3 = [r2], 8 ;;
    mov b\n = r3
    .endr
    .irp n, PRESERVED_FLOATS
    ld8 r3 = [r2], 8 ;;
    ldf.fill f\n = [r3]
    .endr
    .irp n, 15,16,17,18
    ld8 r\n = [r2], 8 ;;
    .endr
    add r2 = 8 * UNSPOOL_IA64_PR, r9 ;;
    .irp n, 19,20,21,22
    ld8 r\n = [r2], 8 ;;
    .endr
    ld8 r23 = [r9], 8 ;;
    ld8 r24 = [r9], 8 * (UNSPOOL_IA64_CFM - 1) ;;
    ld8 r25 = [r9]
    mov pr = r19, -1
    mov ar.unat = r20
    mov ar.lc = r21
    mov ar.fpsr = r22 ;;

    /* With nothing left to write, the return will load the frame's locals from below `end`. */
    alloc r2 = ar.pfs, 0, 0, 0, 0
    mov r14 = ar.rsc ;;
    flushrs
    and r3 = ~RSC_MODE, r14 ;;
    mov ar.rsc = r3
    invala ;;
    mov ar.bspstore = r10
    mov ar.pfs = r25
    mov b0 = r23 ;;
    mov ar.rnat = r11
    mov sp = r24 ;;
    mov ar.rsc = r14
    br.ret.sptk b0 ;;
END unspool_ia64_jump

/* unspool_ia64_write_stacked(address, value, NaT bit) */
FUNCTION unspool_ia64_write_stacked
    mov r14 = ar.rsc
    extr.u r15 = r32, 3, 6
    mov r16 = 1
    dep r17 = -1, r32, 3, 6 ;;
    flushrs
    and r3 = ~RSC_MODE, r14
    shl r16 = r16, r15
    shl r15 = r34, r15 ;;
    mov ar.rsc = r3 ;;
    mov r18 = ar.bspstore
    mov r19 = ar.rnat
    ld8 r20 = [r17]
    st8 [r32] = r33 ;;
    /* The NaT bits of the last group are still in ar.rnat. */
    dep r21 = -1, r18, 3, 6
    andcm r20 = r20, r16 ;;
    cmp.eq p6, p0 = r21, r17
    or r20 = r20, r15 ;;
    st8 [r17] = r20
(p6) andcm r19 = r19, r16
    mov ar.bspstore = r18 ;;
(p6) or r19 = r19, r15 ;;
    mov ar.rnat = r19 ;;
    mov ar.rsc = r14
    br.ret.sptk b0 ;;
END unspool_ia64_write_stacked
#endif
