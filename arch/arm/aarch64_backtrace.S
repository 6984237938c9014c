/* The entries of a backtrace; core/trace.h describes what they do. */
#include "../select.h"

#if UNSPOOL_AARCH64
#include "aarch64_asm.h"

/* struct unspool_trace: three arguments, then a short frame. */
#define FRAME 24
#define SIZE ALIGNED(FRAME + REG(3 + UNSPOOL_FRAME_POINTERS) + 8)

FUNCTION backtrace
    bic w1, w1, w1, asr #31
    mov x2, #0
    b unspool_backtrace
END backtrace
    .weak backtrace /* firmware may have its own of that name */

FUNCTION unspool_backtrace
    mov x3, sp
    stp x0, x1, [sp, #-SIZE]!
    .cfi_def_cfa_offset SIZE
    str x2, [sp, #16]
    stp x30, x3, [sp, #FRAME + REG(0)]
    stp x29, x30, [sp, #FRAME + REG(3)]
    .cfi_offset x30, FRAME + REG(4) - SIZE
    adrp x3, unspool_chosen_tracer
    ldr x3, [x3, :lo12:unspool_chosen_tracer]
    mov x0, sp
    blr x3
    ldr x30, [sp, #FRAME + REG(4)]
    .cfi_restore x30
    tbnz x0, #63, 1f
    add sp, sp, #SIZE
    .cfi_def_cfa_offset 0
    ret
    .cfi_def_cfa_offset SIZE
1:  ldr x2, [sp, #16]
    ldp x0, x1, [sp], #SIZE
    .cfi_def_cfa_offset 0
    LOAD_ADDRESS x9, unspool_trace_fully
    b unspool_capture
END unspool_backtrace
#endif
