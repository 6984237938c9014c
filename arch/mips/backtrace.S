/* The entries of a backtrace; core/trace.h describes what they do. */
#include "../select.h"

#if UNSPOOL_MIPS
#include "asm.h"

/* struct unspool_trace: three arguments, then a short frame. */
#define FRAME (HOME + 3 * WORD)
#define SIZE ALIGNED(FRAME + REG(3 + UNSPOOL_FRAME_POINTERS) + WORD)

FUNCTION backtrace
    move $6, $0
    bgez $5, 1f
    move $5, $0
1:  j unspool_backtrace
END backtrace
    .weak backtrace /* firmware may have its own of that name */

FUNCTION unspool_backtrace
    move $7, $sp
    ADDIU $sp, -SIZE
    .cfi_def_cfa_offset SIZE
    STORE $ra, SIZE - WORD($sp)
    .cfi_offset 31, -WORD
    STORE $4, HOME($sp)
    STORE $5, HOME + WORD($sp)
    STORE $6, HOME + 2 * WORD($sp)
    STORE $ra, FRAME + REG(0)($sp)
    STORE $7, FRAME + REG(1)($sp)
    STORE $fp, FRAME + REG(3)($sp)
    LOAD $25, unspool_chosen_tracer
    ADDIU $4, $sp, HOME
    jalr $25
    LOAD $ra, SIZE - WORD($sp)
    .cfi_restore 31
    .set noreorder
    bltz $2, 1f
    LOAD $4, HOME($sp)
    jr $ra
    ADDIU $sp, SIZE
1:  LOAD $5, HOME + WORD($sp)
    LOAD $6, HOME + 2 * WORD($sp)
    LOAD_ADDRESS $25, unspool_trace_fully
    j unspool_capture
    ADDIU $sp, SIZE
    .set reorder
END unspool_backtrace
#endif
