/* Functions with the descriptors that GCC does not emit. Each saves some of its caller's registers
 * in its own way, spoils them, calls handwritten_callee(), and restores them. */
/* clang-format off */
    .text
    .auto

.macro FUNCTION name
    .balign 16
    .global \name
    .type \name, @function
    .proc \name
\name:
.endm

.macro CALL name=handwritten_callee
    br.call.sptk b0 = \name
    nop.m 0 /* or a branch could follow in the same bundle, and be skipped */
.endm

.macro SPOIL registers:vararg
    .irp register, \registers
    mov \register = r0
    .endr
.endm

.macro SPOIL_FPSR
    movl r2 = 0x9804c0270033f
    mov ar.fpsr = r2
.endm

.macro RETURN pfs, rp
    mov ar.pfs = \pfs
    mov b0 = \rp
    br.ret.sptk b0
.endm

.macro MAKE_NAT register
    movl r2 = nat_value
    ldf.fill f6 = [r2]
    getf.sig \register = f6
.endm

/* P2, P3 and P9 */
FUNCTION saves_in_registers
    .prologue
    .save ar.pfs, r32
    alloc r32 = ar.pfs, 0, 12, 0, 0
    .save rp, r33
    mov r33 = b0
    .save.g 0x3, r34
    mov r34 = r4
    mov r35 = r5
    .save.b 0x5, r36
    mov r36 = b1
    mov r37 = b3
    .save ar.fpsr, r38
    mov r38 = ar.fpsr
    .save ar.lc, r39
    mov r39 = ar.lc
    .save pr, r40
    mov r40 = pr
    .vframe r41
    mov r41 = sp
    .body
    add sp = -48, sp
    MAKE_NAT r4
    SPOIL r5, b1, b3, ar.lc
    mov pr = r0, -1
    SPOIL_FPSR
    CALL
    mov r4 = r34
    mov r5 = r35
    mov b1 = r36
    mov b3 = r37
    mov ar.fpsr = r38
    mov ar.lc = r39
    mov pr = r40, -1
    .restore sp
    mov sp = r41
    RETURN r32, r33
    .endp saves_in_registers

/* P7 and P8, a moved spill area, and a primary unat. It has no stacked register. */
FUNCTION saves_in_memory
    .prologue
    .vframe r14
    mov r14 = sp
    .body
    add r15 = -128, sp
    add sp = -144, sp
    .prologue
    .spill 64
    .vframesp 16
    st8 [r15] = r14, 8
    mov r2 = b0
    .savesp rp, 24
    st8 [r15] = r2, 8
    mov r2 = ar.pfs
    .savepsp ar.pfs, 112
    st8 [r15] = r2, 8
    mov r2 = ar.unat
    .savesp ar.unat, 40
    st8 [r15] = r2, 8
    mov r2 = ar.fpsr
    .savepsp ar.fpsr, 96
    st8 [r15] = r2, 8
    .save.g 0x2
    st8.spill [r15] = r5, 8
    .save.f 0x8
    stf.spill [r15] = f5, 16
    mov r2 = ar.unat
    .savesp @priunat, 80
    st8 [r15] = r2
    .body
    SPOIL r5, ar.unat
    mov f5 = f0
    SPOIL_FPSR
    CALL
    add r15 = 80, sp
    ld8 r2 = [r15], -16
    mov ar.unat = r2
    ldf.fill f5 = [r15], -8
    ld8.fill r5 = [r15], -8
    .irp register, ar.fpsr, ar.unat, ar.pfs, b0
    ld8 r2 = [r15], -8
    mov \register = r2
    .endr
    .restore sp, 1
    add sp = 144, sp
    br.ret.sptk b0
    .endp saves_in_memory

/* X1 and X2, in the body too */
FUNCTION saves_anywhere
    .prologue
    .save ar.pfs, r32
    alloc r32 = ar.pfs, 0, 5, 0, 0
    .fframe 48
    add sp = -48, sp
    .spillreg b2, r33
    mov r33 = b2
    .body
    mov r2 = b0
    .spillreg rp, b2
    mov b2 = r2
    add r14 = 16, sp
    add r15 = 32, sp
    .spillsp f17, 16
    stf.spill [r14] = f17
    .spillpsp f2, 16
    stf.spill [r15] = f2
    .spillreg r5, f17
    setf.sig f17 = r5
    .spillreg f31, f2
    mov f2 = f31
    .spillreg r6, r34
    mov r34 = r6
    .spillreg r7, r6
    mov r6 = r7
    SPOIL r5, r7
    mov f31 = f0
    CALL
    .restorereg r7
    mov r7 = r6
    .restorereg r6
    mov r6 = r34
    SPOIL r34
    .restorereg f31
    mov f31 = f2
    .restorereg r5
    getf.sig r5 = f17
    add r14 = 16, sp
    add r15 = 32, sp
    ldf.fill f17 = [r14]
    ldf.fill f2 = [r15]
    mov r2 = b2
    .restorereg rp
    mov b0 = r2
    mov b2 = r33
    mov ar.pfs = r32
    .restore sp
    add sp = 48, sp
    br.ret.sptk b0
    .endp saves_anywhere

/* X3 and X4. The caller has set p1 and cleared p2. */
FUNCTION saves_if
    .prologue
    .save ar.pfs, r32
    alloc r32 = ar.pfs, 0, 5, 0, 0
    .fframe 16
    add sp = -16, sp
    .body
    SPOIL r33, r34, r35
    add r14 = 16, sp
    mov r15 = b4
    .spillreg.p p1, rp, r33
(p1) mov r33 = b0
    .spillreg.p p2, rp, r34
(p2) mov r34 = b0
    .spillreg.p p2, r4, r35
(p2) mov r35 = r4
    .spillsp.p p1, b4, 16
(p1) st8 [r14] = r15
    .spillpsp.p p2, b5, 0
(p2) st8 [r14] = r0
    SPOIL b4
    CALL
    add r14 = 16, sp
    ld8 r15 = [r14]
    .restorereg.p p1, b4
(p1) mov b4 = r15
    st8 [r14] = r0
    .restore sp
    add sp = 16, sp
    RETURN r32, r33
    .endp saves_if

/* The return address rotates from r32 to r33, and the predicate that guards a save to p17. */
FUNCTION rotates
    .prologue
    .save ar.pfs, r40
    alloc r40 = ar.pfs, 0, 12, 0, 8
    .save rp, r32
    mov r32 = b0
    .save pr, r41
    mov r41 = pr
    .save ar.lc, r42
    mov r42 = ar.lc
    .body
    SPOIL r33, r39, ar.lc
    mov ar.ec = 1
    mov pr.rot = 1 << 16
    .spillreg rp, r33
    br.ctop.sptk 1f
1:  .spillreg.p p17, r4, r43
(p17) mov r43 = r4
    SPOIL r4
    CALL
    .restorereg r4
    mov r4 = r43
    mov ar.lc = r42
    mov pr = r41, -1
    RETURN r40, r33
    .endp rotates

/* Nested prologues, an epilogue that leaves 33 of them (B3), and large labels (B4) */
FUNCTION nests
    .prologue
    .save ar.pfs, r32
    alloc r32 = ar.pfs, 0, 3, 0, 0
    .save rp, r33
    mov r33 = b0
    .fframe 32
    add sp = -32, sp
    .body
    .label_state 40
    nop.m 0
    .prologue
    .fframe 96
    add sp = -64, sp
    mov r2 = ar.lc
    add r3 = 16, sp
    .savesp ar.lc, 16
    st8 [r3] = r2
    .body
    .label_state 50
    SPOIL ar.lc
    br.sptk 2f
1:  add r3 = 16, sp
    ld8 r2 = [r3]
    mov ar.lc = r2
    st8 [r3] = r2
    .restore sp, 0
    add sp = 64, sp
    nop.m 0
    .body
    CALL
    br.sptk 3f
    .body
    .copy_state 50
2:  CALL
    br.sptk 1b
    .body
    .copy_state 40
3:  nop.m 0
    .rept 32
    .prologue
    nop.m 0
    .body
    .endr
    CALL
    .restore sp, 32
    add sp = 32, sp
    RETURN r32, r33
    .endp nests

/* rp_br: it is called through b6, and keeps its saves in scratch registers. */
FUNCTION links_through_b6
    .prologue
    .altrp b6
    .spillreg r5, r20
    mov r20 = r5
    mov r2 = b1
    .spillreg b1, b7
    mov b7 = r2
    .body
    SPOIL b0, b1, r5
    mov r5 = r20
    mov r2 = b7
    mov b1 = r2
    br.ret.sptk b6
    .endp links_through_b6

FUNCTION saves_in_scratch_floats
    .prologue
    .spillreg r5, f7
    setf.sig f7 = r5
    .spillreg f3, f8
    mov f8 = f3
    .body
    SPOIL r5
    mov f3 = f0
    getf.sig r5 = f7
    mov f3 = f8
    br.ret.sptk b0
    .endp saves_in_scratch_floats

FUNCTION calls_through_b6
    .prologue 0xc, r32
    alloc r33 = ar.pfs, 0, 2, 0, 0
    mov r32 = b0
    .body
    movl r2 = 1f
    mov b0 = r2
    br.call.sptk b6 = links_through_b6
1:  RETURN r33, r32
    .endp calls_through_b6

/* switches_stores(new store): what was not yet in the old backing store goes to the new one. */
FUNCTION switches_stores
    .prologue
    .save ar.pfs, r33
    alloc r33 = ar.pfs, 1, 6, 0, 0
    .save rp, r34
    mov r34 = b0
    .save ar.bsp, r35
    mov r35 = ar.bsp
    .save ar.bspstore, r36
    mov r36 = ar.bspstore
    .save ar.rnat, r37
    mov r37 = ar.rnat
    mov ar.bspstore = r32
    .body
    mov r38 = ar.bsp
    CALL
    sub r2 = r38, r32
    mov r14 = r33
    mov r15 = r34
    mov r16 = r36
    mov r17 = r37
    shl r2 = r2, 16
    mov ar.rsc = r2
    alloc r3 = ar.pfs, 0, 0, 0, 0
    loadrs
    mov ar.bspstore = r16
    mov ar.rnat = r17
    mov ar.rsc = 0
    RETURN r14, r15
    .endp switches_stores

/* with_known_registers(code, argument) calls code(argument) with the values of handwritten.h in
 * every preserved register, and returns how many of them are wrong afterwards. */
#define GRS 4,5,6,7
#define BRS 1,2,3,4,5
#define FRS 2,3,4,5,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
#include "handwritten.h"

.macro EXPECT register, value
    mov r2 = \register
    movl r3 = \value
    cmp.eq p6, p0 = r2, r3
(p6) add r8 = -1, r8
.endm

FUNCTION with_known_registers
    .prologue
    .save ar.pfs, r34
    alloc r34 = ar.pfs, 2, 17, 1, 0
    .save rp, r35
    mov r35 = b0
    .save.g 0xf, r36
    mov r36 = r4
    mov r37 = r5
    mov r38 = r6
    mov r39 = r7
    .save.b 0x1f, r40
    mov r40 = b1
    mov r41 = b2
    mov r42 = b3
    mov r43 = b4
    mov r44 = b5
    .save pr, r45
    mov r45 = pr
    .save ar.lc, r46
    mov r46 = ar.lc
    .save ar.fpsr, r47
    mov r47 = ar.fpsr
    .save ar.unat, r48
    mov r48 = ar.unat
    .fframe 320
    add sp = -320, sp
    add r14 = 16, sp
    .save.gf 0, 0xfffff
    .irp n, FRS
    stf.spill [r14] = f\n, 16
    .endr
    .body
    .irp n, GRS
    mov r\n = KNOWN_GR + \n
    .endr
    MAKE_NAT r5
    mov r49 = KNOWN_GR + KNOWN_LOCAL
    MAKE_NAT r50
    .irp n, BRS
    mov r2 = KNOWN_BR + \n
    mov b\n = r2
    .endr
    .irp n, FRS
    mov r2 = KNOWN_FR + \n
    setf.sig f\n = r2
    .endr
    movl r2 = KNOWN_PR
    mov pr = r2, -1
    mov ar.lc = KNOWN_LC
    mov ar.unat = KNOWN_UNAT
    movl r2 = KNOWN_FPSR
    mov ar.fpsr = r2
    mov b6 = r32
    mov r51 = r33
    br.call.sptk b0 = b6
    .global known_return
known_return:
    mov r14 = pr
    mov r8 = 3 + 2 + 5 + 20 + 5
    .irp n, 4,6,7
    EXPECT r\n, (KNOWN_GR + \n)
    .endr
    .irp n, 5,50
    tnat.nz p6, p0 = r\n
(p6) add r8 = -1, r8
    .endr
    .irp n, BRS
    EXPECT b\n, (KNOWN_BR + \n)
    .endr
    .irp n, FRS
    getf.sig r15 = f\n
    EXPECT r15, (KNOWN_FR + \n)
    .endr
    dep r14 = 0, r14, 6, 10
    EXPECT r14, KNOWN_PR
    EXPECT r49, (KNOWN_GR + KNOWN_LOCAL)
    EXPECT ar.lc, KNOWN_LC
    EXPECT ar.unat, KNOWN_UNAT
    EXPECT ar.fpsr, KNOWN_FPSR

    add r14 = 16, sp
    .irp n, FRS
    ldf.fill f\n = [r14], 16
    .endr
    mov r4 = r36
    mov r5 = r37
    mov r6 = r38
    mov r7 = r39
    mov b1 = r40
    mov b2 = r41
    mov b3 = r42
    mov b4 = r43
    mov b5 = r44
    mov pr = r45, -1
    mov ar.lc = r46
    mov ar.fpsr = r47
    mov ar.unat = r48
    .restore sp
    add sp = 320, sp
    RETURN r34, r35
    .endp with_known_registers

/* Calls those that a recording can describe: it has one backing store, and lacks f6-f15. */
FUNCTION calls_each
    .prologue
    .save ar.pfs, r33
    alloc r33 = ar.pfs, 0, 2, 0, 0
    .save rp, r32
    mov r32 = b0
    .body
    .irp name, saves_in_registers, saves_in_memory, saves_anywhere, saves_if, rotates, nests
    CALL \name
    .endr
    CALL calls_through_b6
    RETURN r33, r32
    .endp calls_each

    .section .rodata
    .balign 16
nat_value:
    data8 0, 0x1fffe
