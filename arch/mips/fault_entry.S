/* Saves the registers on the emergency stack, since the faulting one may be the cause. */
#include "../select.h"

#if UNSPOOL_MIPS
#include "asm.h"

#define SIZE ALIGNED(HOME + WORD * UNSPOOL_MIPS_CONTEXT_WORDS)
#define STATUS_MODE_BITS 0x1f /* IE, EXL, ERL, KSU */

    .set noat
FUNCTION unspool_fault_entry
    .cfi_undefined 31
    LOAD_ADDRESS $26, unspool_fault_stack_top
    LOAD $26, 0($26)
    ADDIU $26, -SIZE
    STORE $sp, HOME + WORD * 29($26)
    SAVE_CONTEXT $26, HOME
    move $sp, $26
    /* With EXL set, a fault in the report would not record where it happened. */
    mfc0 $2, $12
    ori $2, STATUS_MODE_BITS
    xori $2, STATUS_MODE_BITS
    mtc0 $2, $12
    ehb
    ADDIU $4, $sp, HOME
    jal unspool_mips_fault
END unspool_fault_entry
#endif
