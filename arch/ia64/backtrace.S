/* The entries of a backtrace; core/trace.h describes what they do. */
#include "../select.h"

#if UNSPOOL_IA64
#include "asm.h"

/* struct unspool_trace: three arguments, then a short frame. */
#define FRAME (SCRATCH_AREA + 3 * 8)
#define SIZE ALIGNED(FRAME + REG(UNSPOOL_SHORT_COLUMNS))

FUNCTION backtrace
    alloc r2 = ar.pfs, 0, 0, 3, 0
    cmp4.lt p6, p0 = r33, r0
    zxt4 r33 = r33 ;;
(p6) mov r33 = 0
    mov r34 = 0
    br.sptk unspool_backtrace ;;
END backtrace
    .weak backtrace /* firmware may have its own of that name */

FUNCTION unspool_backtrace
    .prologue
    .regstk 3, 2, 5, 0
    .save ar.pfs, loc0
    alloc loc0 = ar.pfs, 3, 2, 5, 0
    mov out2 = sp
    .save rp, loc1
    mov loc1 = b0 ;;
    add out0 = SCRATCH_AREA - SIZE, sp
    .fframe SIZE
    add sp = -SIZE, sp ;;
    .body
    st8 [out0] = in0, 8 ;;
    st8 [out0] = in1, 8
    mov out1 = loc1 ;;
    st8 [out0] = in2, 8
    mov out3 = loc0
    mov out4 = ar.bsp
    br.call.sptk b0 = unspool_ia64_save_short ;;
    add out0 = SCRATCH_AREA, sp
    br.call.sptk b0 = unspool_ia64_trace ;;
    cmp.ne p6, p0 = -1, r8
    mov b0 = loc1
    mov ar.pfs = loc0
    .restore sp
    add sp = SIZE, sp
(p6) br.ret.sptk b0 ;;
    br.sptk unspool_ia64_trace_again ;;
END unspool_backtrace

WITH_FRAME unspool_ia64_trace_again, unspool_trace_fully
#endif
