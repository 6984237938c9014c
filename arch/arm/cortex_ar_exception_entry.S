/* An entry for exceptions that the firmware handles and returns from. It saves the registers on
 * Supervisor mode's stack and describes them, so that a trace goes on into the interrupted code. */
#include "../select.h"

#if UNSPOOL_CORTEX_AR
#include "arm32_asm.h"
#include "cortex_ar.h"

#define FPEXC_ENABLED (1 << 30)
#define CPACR_FLOATS (1 << 20)
#define MVFR0_32_DOUBLES 2

/* A trace crosses this frame with whichever table the firmware chose. */
    .cfi_sections .eh_frame, .debug_frame

/* Leaves r6 at 0 unless the FPU is on and the registers that a call may change are saved. */
.macro SAVE_FLOATS
#ifdef __ARM_FP
    mrc p15, 0, r6, c1, c0, 2
    ands r6, r6, #CPACR_FLOATS
    vmrsne r6, fpexc
    ands r6, r6, #FPEXC_ENABLED
    beq 1f
    vmrs r7, fpscr
    vpush {d0-d7}
    vmrs r6, mvfr0
    tst r6, #MVFR0_32_DOUBLES
    .inst 0x1d6d0b20 /* vpushne {d16-d31}, which the assembler refuses for a smaller FPU */
1:
#endif
.endm

.macro RESTORE_FLOATS
#ifdef __ARM_FP
    cmp r6, #0
    beq 1f
    tst r6, #MVFR0_32_DOUBLES
    .inst 0x1cfd0b20 /* vpopne {d16-d31} */
    vpop {d0-d7}
    vmsr fpscr, r7
1:
#endif
.endm

FUNCTION unspool_arm_exception_entry, arm
    .cfi_signal_frame
    .cfi_return_column pc
    srsdb sp!, #UNSPOOL_MODE_SVC
    /* Only the flags can carry this mode's number into the next. */
    mrs lr, cpsr
    lsl lr, lr, #28
    msr cpsr_f, lr
    cps #UNSPOOL_MODE_SVC
    sub sp, sp, #UNSPOOL_CONTEXT_SIZE - 8
    stm sp, {r0-r12}
    mov r11, sp
    mov r5, lr
    mrs r1, cpsr
    lsr r1, r1, #28
    orr r1, r1, #UNSPOOL_MODE_USER
    ldrd r6, r7, [r11, #UNSPOOL_CONTEXT_SIZE - 8]
    strd r6, r7, [r11, #UNSPOOL_CONTEXT_PC]

    ENTER_BANK_OF r7, r3
    mov r2, sp
    mov r4, lr
    msr cpsr_c, r3
    cmp r7, #UNSPOOL_MODE_SVC & 0xf
    addeq r2, r2, #UNSPOOL_CONTEXT_SIZE
    str r2, [r11, #UNSPOOL_CONTEXT_SP]
    str r4, [r11, #UNSPOOL_CONTEXT_LR]
    bic sp, sp, #7
    mov r0, r11
    bl unspool_arm_complete_context

    /* vsp = r11; pop {r0-r3}; pop {r4-r15} */
    .unwind_raw 0, 0x9b, 0xb1, 0x0f, 0x8f, 0xff
    .cfi_def_cfa r11, UNSPOOL_CONTEXT_SIZE
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    .cfi_offset \n, 4 * \n - UNSPOOL_CONTEXT_SIZE
    .endr
    SAVE_FLOATS
    mov r0, r11
    bl unspool_port_arm_exception
    cpsid if
    RESTORE_FLOATS
    clrex
    mov lr, r5
    mov sp, r11
    .cfi_def_cfa_register sp
    ldrd r6, r7, [sp, #UNSPOOL_CONTEXT_PC]
    bic r6, r6, #1
    strd r6, r7, [sp, #UNSPOOL_CONTEXT_SIZE - 8]
    ldm sp, {r0-r12}
    add sp, sp, #UNSPOOL_CONTEXT_SIZE - 8
    .cfi_same_value pc
    rfeia sp!
END unspool_arm_exception_entry
#endif
