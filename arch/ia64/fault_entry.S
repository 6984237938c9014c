/* Moves to the emergency stack and backing store, since either of the old ones may be the cause. */
#include "../select.h"

#if UNSPOOL_IA64
#include "asm.h"

    .section .bss.unspool_ia64_own_store, "aw", @nobits
    .balign 8
own_store:
    .skip UNSPOOL_IA64_OWN_STORE_BYTES

FUNCTION unspool_fault_entry
    .prologue
    .save rp, r0
    movl r17 = unspool_fault_stack_top ;;
    .body
    ld8 r17 = [r17]
    movl r18 = 1f ;;
    add r17 = -CONTEXT_SIZE, r17
    br.sptk unspool_ia64_save_context ;;

    /* The registers that are not in the old store yet will be written to the new one. */
1:  mov ar.rsc = 0
    movl r14 = own_store ;;
    mov r15 = ar.bspstore
    mov r16 = ar.rnat ;;
    mov ar.bspstore = r14 ;;
    alloc r2 = ar.pfs, 0, 0, 4, 0
    add out0 = SCRATCH_AREA, sp
    mov out1 = r14
    mov out2 = r15
    mov out3 = r16 ;;
    br.call.sptk b0 = unspool_ia64_fault_from ;;
    break.m 0 ;;
END unspool_fault_entry
#endif
