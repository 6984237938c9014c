/* The exception model of Cortex-A and Cortex-R (Armv7-A and Armv7-R Architecture Reference Manual,
 * B1.8 and B1.9). Assembly includes this file too. */
#ifndef UNSPOOL_CORTEX_AR_H
#define UNSPOOL_CORTEX_AR_H

#define UNSPOOL_MODE_USER 0x10
#define UNSPOOL_MODE_FIQ 0x11
#define UNSPOOL_MODE_IRQ 0x12
#define UNSPOOL_MODE_SVC 0x13
#define UNSPOOL_MODE_ABORT 0x17
#define UNSPOOL_MODE_UNDEFINED 0x1b
#define UNSPOOL_MODE_SYSTEM 0x1f
#define UNSPOOL_MODE_MASK 0x1f
#define UNSPOOL_CPSR_THUMB 0x20

/* struct unspool_arm_context, in bytes. */
#define UNSPOOL_CONTEXT_R8 32
#define UNSPOOL_CONTEXT_SP 52
#define UNSPOOL_CONTEXT_LR 56
#define UNSPOOL_CONTEXT_PC 60
#define UNSPOOL_CONTEXT_CPSR 64
#define UNSPOOL_CONTEXT_SIZE 72

#ifdef __ASSEMBLER__
/* clang-format off */
/* Enters the mode that holds the registers of the code whose CPSR is in `status`. It keeps that
 * mode's number in `status`, and the CPSR to come back to in `own`. */
.macro ENTER_BANK_OF status, own
    ands \status, \status, #0xf
    moveq \status, #UNSPOOL_MODE_SYSTEM & 0xf
    mrs \own, cpsr
    and r0, \own, #0xf0
    orr r0, r0, \status
    msr cpsr_c, r0
.endm
/* clang-format on */
#else
#include "../../include/unspool_cortex_ar.h"

#define UNSPOOL_READ_CP15(operands)                                                                \
    __extension__({                                                                                \
        uint32_t value_;                                                                           \
        __asm__ volatile("mrc p15, 0, %0, " operands : "=r"(value_));                              \
        value_;                                                                                    \
    })
#define UNSPOOL_DFSR() UNSPOOL_READ_CP15("c5, c0, 0")
#define UNSPOOL_IFSR() UNSPOOL_READ_CP15("c5, c0, 1")
#define UNSPOOL_DFAR() UNSPOOL_READ_CP15("c6, c0, 0")
#define UNSPOOL_IFAR() UNSPOOL_READ_CP15("c6, c0, 2")

/* A DFSR or IFSR of either format, as a code of aborts.h. */
unsigned unspool_arm_abort_status(uint32_t fsr);

/* Sets `exception`, and turns `pc` from the exception's lr into the interrupted address. `taken` is
 * an enum unspool_arm_exception or, where the vector is not known, the mode that was entered. */
void unspool_arm_complete_context(struct unspool_arm_context *context, unsigned taken);
#endif

#endif
