/* Shared by the IA-64 entries. */
/* clang-format off */
#ifndef UNSPOOL_IA64_ASM_H
#define UNSPOOL_IA64_ASM_H

#define SCRATCH_AREA 16
#define ALIGNED(bytes) (((bytes) + 15) / 16 * 16)
#define REG(column) (8 * (2 + (column)))
#define CONTEXT_SIZE (8 * UNSPOOL_IA64_CONTEXT_WORDS)
#define PRESERVED_FLOATS 2,3,4,5,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
#define STANDARD_FPSR 0x9804c0270033f
#define RSC_MODE 3

.macro FUNCTION name
    .section .text.\name, "ax", @progbits
    .balign 16
    .global \name
    .type \name, @function
    .proc \name
\name:
.endm

.macro END name
    .endp \name
.endm

/* Defines `name`, which returns target(its three arguments, the caller's frame); or, if `then` is
 * given, goes on to then(that result). */
.macro WITH_FRAME name, target, then=0
FUNCTION \name
    movl r14 = \target
    movl r2 = \then
    br.sptk unspool_capture ;;
END \name
.endm

/* An interruption leaves gp as it was, which may be another image's. */
.macro LOAD_GP
.Lhere\@:
    { .mlx
    nop.m 0
    movl gp = @gprel(.Lhere\@)
    }
    { .mii
    nop.m 0
    mov r3 = ip ;;
    add r3 = -16, r3 ;;
    }
    sub gp = r3, gp
.endm

#endif
