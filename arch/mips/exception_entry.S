/* An entry for exceptions that the firmware handles and returns from. It saves the registers on the
 * current stack and describes them, so that a trace goes on into the interrupted code.
 *
 * While Status.EXL is set, nothing can interrupt it and no walk sees it. */
#include "../select.h"

#if UNSPOOL_MIPS
#include "asm.h"

#define SIZE ALIGNED(HOME + WORD * UNSPOOL_MIPS_CONTEXT_WORDS)
#define AT(index) HOME + WORD * (index)
#define SAVED 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,28,30,31
#define STATUS_MODE_BITS 0x1f /* IE, EXL, ERL, KSU */

    .set noat
FUNCTION unspool_mips_exception_entry
    .cfi_signal_frame
    .cfi_return_column UNSPOOL_MIPS_DWARF_PC
    .cfi_undefined UNSPOOL_MIPS_DWARF_PC
    move $26, $sp
    ADDIU $sp, -SIZE
    STORE $26, AT(29)($sp)
    SAVE_CONTEXT $sp, HOME
    .cfi_def_cfa_offset SIZE
    .irp n, SAVED
    .cfi_offset \n, AT(\n) - SIZE
    .endr
    .cfi_offset UNSPOOL_MIPS_DWARF_PC, AT(UNSPOOL_MIPS_EPC) - SIZE

    mfc0 $2, $12
    ori $2, STATUS_MODE_BITS
    xori $2, STATUS_MODE_BITS
    mtc0 $2, $12
    ehb
    ADDIU $4, $sp, HOME
    jal unspool_port_mips_exception

    LOAD $2, AT(UNSPOOL_MIPS_STATUS)($sp)
    mtc0 $2, $12
    ehb
    LOAD $2, AT(UNSPOOL_MIPS_EPC)($sp)
    MTC0 $2, $14
    LOAD $2, AT(UNSPOOL_MIPS_HI)($sp)
    mthi $2
    LOAD $2, AT(UNSPOOL_MIPS_LO)($sp)
    mtlo $2
    .irp n, SAVED
    LOAD $\n, AT(\n)($sp)
    .endr
    ADDIU $sp, SIZE
    .cfi_undefined UNSPOOL_MIPS_DWARF_PC
    eret
END unspool_mips_exception_entry
#endif
