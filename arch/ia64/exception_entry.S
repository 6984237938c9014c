/* The entry of interruptions that the firmware handles. It stays on both interrupted stacks. */
#include "../select.h"

#if UNSPOOL_IA64
#include "asm.h"

.macro GET registers:vararg
    .irp register, \registers
    ld8 r20 = [r17], 8 ;;
    mov \register = r20
    .endr
.endm

FUNCTION unspool_ia64_exception_entry
    .prologue
    .unwabi 0, UNSPOOL_IA64_UNWABI
    add r17 = -CONTEXT_SIZE, sp
    movl r18 = 1f
    br.sptk unspool_ia64_save_context ;;
    .body
1:  alloc r2 = ar.pfs, 0, 0, 1, 0
    add out0 = SCRATCH_AREA, sp ;;
    br.call.sptk b0 = unspool_port_ia64_exception ;;
    rsm psr.i | psr.ic ;;
    srlz.d ;;
    alloc r2 = ar.pfs, 0, 0, 0, 0

    add r3 = SCRATCH_AREA, sp
    add r14 = SCRATCH_AREA + 8 * UNSPOOL_IA64_AT_NAT, sp ;;
    ld8 r14 = [r14]
    extr.u r15 = r3, 3, 6 ;;
    sub r2 = 64, r15 ;;
    shl r15 = r14, r15
    shr.u r14 = r14, r2 ;;
    or r14 = r14, r15
    add r2 = 8 * UNSPOOL_IA64_AT_F2, r3 ;;
    mov ar.unat = r14
    .irp n, 2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    ldf.fill f\n = [r2], 16 ;;
    .endr
    add r2 = 8 * 16, r3 ;;
    .irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    ld8.fill r\n = [r2], 8 ;;
    .endr
    bsw.0 ;;
    add r16 = 8, r3
    mov r17 = r2 ;;
    .irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    ld8.fill r\n = [r16], 8 ;;
    .endr
    GET b0, b1, b2, b3, b4, b5, b6, b7, r21, ar.unat, ar.lc, ar.fpsr, r22, ar.pfs, ar.ccv, ar.rsc
    GET cr.iip, cr.ipsr, cr.ifs
    mov pr = r21, -1
    invala ;;
    rfi ;;
END unspool_ia64_exception_entry
#endif
