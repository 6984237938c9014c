/* Descriptors that handwritten.S has no use for. This code is only decoded, never run. */
/* clang-format off */
    .text
    .auto

.macro EACH directive, subjects:vararg
    .irp subject, \subjects
    .set place, place + 8
    \directive \subject, place
    nop.m 0
    .endr
.endm

#define SPECIALS rp, ar.pfs, pr, ar.lc, ar.unat, ar.fpsr, ar.bsp, ar.bspstore, ar.rnat, @priunat

.irp directive, savesp, savepsp, spillsp, spillpsp
    .proc all_by_\directive
all_by_\directive:
    .prologue
    .fframe 4096
    nop.m 0
    .set place, 480
    EACH .\directive, SPECIALS
    .body
    nop.m 0
    .restore sp
    nop.m 0
    br.ret.sptk b0
    .endp all_by_\directive
.endr

/* The primary unat goes to memory and to a register, in either order. */
.macro PRIMARY_UNAT name, first, second
    .proc \name
\name:
    .prologue
    \first
    nop.m 0
    \second
    nop.m 0
    .save ar.unat, r41
    nop.m 0
    .body
    br.ret.sptk b0
    .endp \name
.endm

PRIMARY_UNAT register_then_memory, ".save @priunat, r40", ".savesp @priunat, 32"
PRIMARY_UNAT memory_then_register, ".savesp @priunat, 32", ".save @priunat, r40"

    .proc interruption
interruption:
    .prologue
    .unwabi 0, 'u'
    nop.m 0
    .body
    br.ret.sptk b0
    .endp interruption
