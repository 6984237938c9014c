/* Calls x9(x0, x1, x2, frame), with the preserved registers of the caller in a full frame. */
#include "../select.h"

#if UNSPOOL_AARCH64
#include "aarch64_asm.h"

#define FRAME 16
#define SIZE ALIGNED(FRAME + REG(UNSPOOL_COLUMNS))

FUNCTION unspool_capture
    mov x3, sp
    stp x29, x30, [sp, #-SIZE]!
    .cfi_def_cfa_offset SIZE
    .cfi_offset x30, 8 - SIZE
    stp x30, x3, [sp, #FRAME + REG(0)]
    str x29, [sp, #FRAME + REG(3)]
    stp x19, x20, [sp, #FRAME + REG(4)]
    stp x21, x22, [sp, #FRAME + REG(6)]
    stp x23, x24, [sp, #FRAME + REG(8)]
    stp x25, x26, [sp, #FRAME + REG(10)]
    stp x27, x28, [sp, #FRAME + REG(12)]
    add x3, sp, #FRAME
    blr x9
    ldp x29, x30, [sp], #SIZE
    .cfi_def_cfa_offset 0
    .cfi_restore x30
    ret
END unspool_capture
#endif
