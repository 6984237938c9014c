/* Shared by the MIPS entries. */
/* clang-format off */
#ifndef UNSPOOL_MIPS_ASM_H
#define UNSPOOL_MIPS_ASM_H

#define WORD UNSPOOL_WORD_SIZE
#if WORD == 8
#define STORE sd
#define LOAD ld
#define ADDIU daddiu
#define LOAD_ADDRESS dla
#define MFC0 dmfc0
#define MTC0 dmtc0
#define HOME 0
#else
#define STORE sw
#define LOAD lw
#define ADDIU addiu
#define LOAD_ADDRESS la
#define MFC0 mfc0
#define MTC0 mtc0
#define HOME 16 /* o32 callers leave room for the argument registers */
#endif

#define ALIGNED(bytes) (((bytes) + 2 * WORD - 1) / (2 * WORD) * (2 * WORD))
#define REG(column) (WORD * (2 + (column)))

    .set nomips16

    .section .note.GNU-stack, "", @progbits

.macro FUNCTION name
    .section .text.\name, "ax", @progbits
    .balign 4
    .global \name
    .type \name, @function
\name:
    .cfi_startproc
.endm

.macro END name
    .cfi_endproc
    .size \name, . - \name
.endm

/* Defines `name`, which calls target(a0, a1, a2, the caller's frame). */
.macro WITH_FRAME name, target
FUNCTION \name
    LOAD_ADDRESS $25, \target
    j unspool_capture
END \name
.endm

/* Stores every register but sp, k0 and k1 in the struct unspool_mips_context at `offset(base)`. */
.macro SAVE_CONTEXT base, offset
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,28,30,31
    STORE $\n, \offset + WORD * \n(\base)
    .endr
    MFC0 $2, $14
    STORE $2, \offset + WORD * UNSPOOL_MIPS_EPC(\base)
    mfc0 $2, $12
    STORE $2, \offset + WORD * UNSPOOL_MIPS_STATUS(\base)
    mfc0 $2, $13
    STORE $2, \offset + WORD * UNSPOOL_MIPS_CAUSE(\base)
    MFC0 $2, $8
    STORE $2, \offset + WORD * UNSPOOL_MIPS_BADVADDR(\base)
    mfhi $2
    STORE $2, \offset + WORD * UNSPOOL_MIPS_HI(\base)
    mflo $2
    STORE $2, \offset + WORD * UNSPOOL_MIPS_LO(\base)
.endm

#endif
