/* Saves an interruption's registers, for both of its entries. */
#include "../select.h"

#if UNSPOOL_IA64
#include "asm.h"

.macro PUT registers:vararg
    .irp register, \registers
    mov r20 = \register ;;
    st8 [r2] = r20, 8
    .endr
.endm

/* In bank 0, as the interruption left it, with an address inside the vector in r16. Fills in the
 * context at r17 and covers the interrupted frame. Then goes on at r18, as C code expects to run:
 * in bank 1, with psr.ic, this image's gp, and sp just below the context. */
FUNCTION unspool_ia64_save_context
    .prologue
    .save rp, r0
    mov r19 = ar.unat
    .body
    mov r20 = r17 ;;
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    st8.spill [r20] = r\n, 8 ;;
    .endr
    mov r2 = r20
    bsw.1 ;;
    .irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    st8.spill [r2] = r\n, 8 ;;
    .endr
    bsw.0 ;;

    /* A spill picks its bit of ar.unat by its address; turn that into the register's number. */
    mov r21 = ar.unat
    extr.u r22 = r17, 3, 6 ;;
    sub r23 = 64, r22 ;;
    shr.u r22 = r21, r22
    shl r23 = r21, r23 ;;
    or r21 = r22, r23
    mov r22 = ar.bsp
    mov r23 = cr.iva ;;
    zxt4 r21 = r21
    sub r16 = r16, r23
    cover ;;

    PUT b0, b1, b2, b3, b4, b5, b6, b7, pr, r19, ar.lc, ar.fpsr, r21, ar.pfs, ar.ccv, ar.rsc
    PUT cr.iip, cr.ipsr, cr.ifs, r22, cr.isr, cr.ifa, cr.iim
    /* The first vectors take 0x400 bytes each, and those from 0x5000 on 0x100. */
    mov r23 = 0x5000 ;;
    cmp.ltu p6, p0 = r16, r23
    dep r16 = 0, r16, 0, 8 ;;
(p6) dep r16 = 0, r16, 0, 10 ;;
    st8 [r2] = r16, 8 ;;
    .irp n, 2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    stf.spill [r2] = f\n, 16 ;;
    .endr

    LOAD_GP
    movl r2 = STANDARD_FPSR ;;
    mov ar.fpsr = r2
    add sp = -SCRATCH_AREA, r17
    mov b6 = r18
    bsw.1 ;;
    ssm psr.ic ;;
    srlz.d
    br.sptk b6 ;;
END unspool_ia64_save_context
#endif
