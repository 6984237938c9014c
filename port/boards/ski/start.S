/* Reset code and vectors for the Ski simulator, with physical addressing at privilege level 0.
 *
 * Ski's timer follows the host's clock. So that ticks count instructions instead, the first
 * board_ticks() turns on single-stepping, and the trap counts. Handlers run without it. */
#include "../../../arch/select.h"

#include "../../../arch/ia64/asm.h"

#define SIMULATOR_CALL 0x80000
#define START_STEPPING 0x10
#define SOFT_INTERRUPT 0x11
#define RESERVED_TEMPLATE 0x06
#define PSR_IC (1 << 13)
#define PSR_SS (1 << 40)
#define PSR_BN (1 << 44)
#define PSR_SLOT_1 (1 << 41)

#ifdef BOARD_WITHOUT_FAULT_ENTRY
#define HANDLED board_fault
#else
#define HANDLED unspool_ia64_exception_entry
#endif

.macro FATAL count, size
    .rept \count
    .balign \size
    mov r16 = ip
    br.sptk board_fault ;;
    .endr
.endm

    .section .vectors, "ax", @progbits
    .balign 0x8000
vectors:
    FATAL 11, 0x400

    .balign 0x400 /* a break; the board's own are in slot 0 */
    mov r16 = ip
    mov r17 = cr.iim
    mov r18 = cr.ipsr
    mov r31 = pr
    movl r19 = PSR_SLOT_1
    movl r20 = PSR_SLOT_1 | PSR_SS ;;
    cmp.eq p6, p0 = START_STEPPING, r17
    cmp.eq p7, p0 = SOFT_INTERRUPT, r17 ;;
(p6) or r18 = r18, r20 ;;
(p7) or r18 = r18, r19 ;;
    mov cr.ipsr = r18
(p6) br.cond.sptk resume
(p7) br.cond.sptk handle ;;
    mov pr = r31, -1
    br.sptk board_fault ;;
    FATAL 8, 0x400
    .balign 0x400
    FATAL 16, 0x100

    .balign 0x100 /* a single step */
    mov r16 = ip
    mov r31 = pr
    movl r17 = board_clock ;;
    ld8 r18 = [r17], 8 ;;
    ld8 r19 = [r17], -8
    add r18 = 1, r18 ;;
    st8 [r17] = r18
    cmp.eq p7, p0 = r18, r19
(p7) br.cond.spnt handle ;;
resume:
    mov pr = r31, -1
    rfi ;;
handle:
    mov pr = r31, -1
    br.sptk HANDLED ;;
    FATAL 31, 0x100

/* Firmware can define its own. */
    .weak board_fault
FUNCTION board_default_fault
board_fault:
#ifdef BOARD_WITHOUT_FAULT_ENTRY
    cover ;;
    alloc r2 = ar.pfs, 0, 0, 1, 0
    mov out0 = 2 ;;
    br.call.sptk b0 = board_exit ;;
#else
    br.sptk unspool_fault_entry ;;
#endif
END board_default_fault

/* The register stack grows up from the end of the heap, towards the memory stack. */
FUNCTION board_reset
    .prologue
    .save rp, r0
    alloc r2 = ar.pfs, 0, 0, 0, 0
    .body
    rsm psr.ic | psr.i ;;
    srlz.i
    mov ar.rsc = 0
    movl r2 = board_heap_end
    movl r14 = vectors
    movl r15 = STANDARD_FPSR
    movl sp = board_ram_end - SCRATCH_AREA ;;
    mov ar.bspstore = r2
    mov cr.iva = r14
    mov ar.fpsr = r15
    LOAD_GP
    movl r14 = PSR_BN | PSR_IC
    movl r15 = 1f ;;
    /* Ski halts at the zeros of `break 0`. A null call is to find an illegal bundle, at 0. */
    mov r2 = RESERVED_TEMPLATE ;;
    st8 [r0] = r2
    mov ar.rnat = r0
    mov cr.ipsr = r14
    mov cr.iip = r15
    mov cr.ifs = r0 ;;
    rfi ;;
1:  br.call.sptk b0 = board_start ;;
    break.m 0 ;;
END board_reset

/* board_enter_task(code, stack top, return address, backing store) */
FUNCTION board_enter_task
    .prologue
    .save rp, r0
    mov b6 = r32
    .body
    mov sp = r33
    mov b0 = r34
    mov r2 = r35
    mov ar.pfs = r0 ;;
    alloc r3 = ar.pfs, 0, 0, 0, 0 ;;
    flushrs ;;
    mov ar.bspstore = r2 ;;
    mov ar.rnat = r0
    br.sptk b6 ;;
END board_enter_task

.macro BREAK name, number
FUNCTION \name
    { .mib
    break.m \number
    nop.i 0
    br.ret.sptk b0 ;;
    }
END \name
.endm

BREAK board_start_stepping, START_STEPPING
BREAK board_raise_interrupt, SOFT_INTERRUPT

/* board_call_simulator(argument, number) */
FUNCTION board_call_simulator
    mov r15 = r33 ;;
    break.m SIMULATOR_CALL ;;
    br.ret.sptk b0 ;;
END board_call_simulator
