/* Fills in the columns that a backtrace tracks. */
#include "../select.h"

#if UNSPOOL_IA64
#include "asm.h"

/* unspool_ia64_save_short(frame, rp, psp, ar.pfs, ar.bsp) stores the caller of the function that
 * these belong to, and flushes the register stack. */
FUNCTION unspool_ia64_save_short
    extr.u r14 = r35, 7, 7
    extr.u r15 = r36, 3, 6
    add r2 = REG(0), r32 ;;
    /* The caller's r32 lies its locals, and any NaT words among them, below the callee's. */
    sub r15 = r14, r15
    st8 [r2] = r33, 8 ;;
    cmp.lt p6, p0 = 0, r15
    cmp.lt p7, p0 = 63, r15
    st8 [r2] = r34, 16 ;;
(p6) add r14 = 1, r14 ;;
(p7) add r14 = 1, r14 ;;
    shl r14 = r14, 3 ;;
    sub r14 = r36, r14 ;;
    st8 [r2] = r14, 8 ;;
    st8 [r2] = r35, 8 * (UNSPOOL_IA64_OWN_STORE - UNSPOOL_IA64_CFM) ;;
    st8 [r2] = r0, 8
    mov r16 = ar.rsc ;;

    flushrs
    and r17 = ~RSC_MODE, r16 ;;
    mov ar.rsc = r17 ;;
    mov r14 = ar.bspstore
    mov r15 = ar.rnat ;;
    mov ar.rsc = r16
    st8 [r2] = r14, 8 ;;
    st8 [r2] = r15, 8 ;;
    st8 [r2] = r0
    br.ret.sptk b0 ;;
END unspool_ia64_save_short
#endif
