/* An entry for exceptions that the firmware handles and returns from. It saves the registers on
 * SP_EL1's stack and describes them, so that a trace goes on into the interrupted code. */
#include "../select.h"

#if UNSPOOL_AARCH64
#include "aarch64_asm.h"

#define FLOATS_SIZE (32 * 16 + 16)
#define SIZE (CONTEXT_SIZE + FLOATS_SIZE)
#define CPACR_FLOATS_AT_EL1 20

    .arch_extension simd

/* Applies `four`, which is ld1 or st1, to v0-v31 and the memory at x0, which it advances. */
.macro MOVE_FLOATS four
    \four {v0.2d-v3.2d}, [x0], #64
    \four {v4.2d-v7.2d}, [x0], #64
    \four {v8.2d-v11.2d}, [x0], #64
    \four {v12.2d-v15.2d}, [x0], #64
    \four {v16.2d-v19.2d}, [x0], #64
    \four {v20.2d-v23.2d}, [x0], #64
    \four {v24.2d-v27.2d}, [x0], #64
    \four {v28.2d-v31.2d}, [x0], #64
.endm

FUNCTION unspool_aarch64_exception_entry
    .cfi_signal_frame
    .cfi_return_column UNSPOOL_AARCH64_PC
    sub sp, sp, #SIZE
    .cfi_def_cfa_offset SIZE
    stp x0, x1, [sp]
    add x0, sp, #SIZE
    SAVE_CONTEXT
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32
    .cfi_offset \n, 8 * \n - SIZE
    .endr

    /* Compilers use the vector registers in any code, unless they are off. */
    mrs x19, cpacr_el1
    tbz x19, #CPACR_FLOATS_AT_EL1, 1f
    add x0, sp, #CONTEXT_SIZE
    MOVE_FLOATS st1
    mrs x1, fpsr
    mrs x2, fpcr
    stp x1, x2, [x0]
1:  mov x0, sp
    bl unspool_port_aarch64_exception
    msr daifset, #0xf
    tbz x19, #CPACR_FLOATS_AT_EL1, 2f
    add x0, sp, #CONTEXT_SIZE
    MOVE_FLOATS ld1
    ldp x1, x2, [x0]
    msr fpsr, x1
    msr fpcr, x2

2:  ldp x1, x2, [sp, #8 * UNSPOOL_AARCH64_PC]
    msr elr_el1, x1
    msr spsr_el1, x2
    ldr x30, [sp, #8 * 30]
    MOVE_X2_TO_X29 ldp
    ldp x0, x1, [sp]
    add sp, sp, #SIZE
    .cfi_same_value UNSPOOL_AARCH64_PC
    eret
END unspool_aarch64_exception_entry
#endif
