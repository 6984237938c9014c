/* Cortex-M's exception model (Armv7-M and Armv8-M Architecture Reference Manuals). */
#ifndef UNSPOOL_CORTEX_M_H
#define UNSPOOL_CORTEX_M_H

#include "../../core/frame.h"
#include "../../core/memory.h"

enum {
    UNSPOOL_EXC_RETURN_SECURE_HANDLER = 1 << 0,
    UNSPOOL_EXC_RETURN_PROCESS_STACK = 1 << 2,
    UNSPOOL_EXC_RETURN_THREAD_MODE = 1 << 3,
    UNSPOOL_EXC_RETURN_NO_FLOATS = 1 << 4,
    UNSPOOL_EXC_RETURN_NO_CALLEE_REGISTERS = 1 << 5,
    UNSPOOL_EXC_RETURN_SECURE_STACK = 1 << 6
};

/* What a walk needs that no stack holds. On the host, these index the snapshot's `special`. */
enum unspool_cortex_m_special {
    UNSPOOL_PSP,
    UNSPOOL_INITIAL_SP,
    UNSPOOL_NONSECURE_MSP,
    UNSPOOL_NONSECURE_THREAD_SP,
    UNSPOOL_FPCCR
};

#define UNSPOOL_VTOR_ADDRESS 0xe000ed08U
#define UNSPOOL_MPU_CTRL_ADDRESS 0xe000ed94U
#define UNSPOOL_FPCCR_ADDRESS 0xe000ef34U

#ifdef UNSPOOL_SNAPSHOT
UNSPOOL_INLINE unspool_word unspool_cortex_m_special(enum unspool_cortex_m_special which)
{
    return (unspool_word)unspool_snapshot.special[which];
}
#else
#define UNSPOOL_MRS(name)                                                                          \
    __extension__({                                                                                \
        unspool_word value_;                                                                       \
        __asm__ volatile("mrs %0, " #name : "=r"(value_));                                         \
        value_;                                                                                    \
    })

UNSPOOL_INLINE unspool_word unspool_system_register(unspool_word address)
{
    return *(const volatile unspool_word *)address;
}

UNSPOOL_INLINE bool unspool_mpu_is_checking(void)
{
    enum {
        ENABLED = 1,
        ALSO_IN_NMI_AND_HARD_FAULT = 2,
        NMI = 2,
        HARD_FAULT = 3
    };
    unspool_word control = unspool_system_register(UNSPOOL_MPU_CTRL_ADDRESS);
    unspool_word exception = UNSPOOL_MRS(ipsr);
    return control &
           (exception == NMI || exception == HARD_FAULT ? ALSO_IN_NMI_AND_HARD_FAULT : ENABLED);
}

/* The first word of the vector table, or 0 where reading it could fault. */
UNSPOOL_INLINE unspool_word unspool_initial_sp(void)
{
    /* Unprivileged code must not touch VTOR; it reads MSP as 0. */
    if (UNSPOOL_MRS(msp) == 0)
        return 0;
    /* The processor fetches vectors through a guard against null pointers, but a load cannot. */
    unspool_word vectors = unspool_system_register(UNSPOOL_VTOR_ADDRESS);
    return vectors == 0 && unspool_mpu_is_checking() ? 0 : unspool_load32(vectors);
}

UNSPOOL_INLINE unspool_word unspool_cortex_m_special(enum unspool_cortex_m_special which)
{
    switch (which) {
    case UNSPOOL_PSP:
        return UNSPOOL_MRS(psp);
    case UNSPOOL_INITIAL_SP:
        return unspool_initial_sp();
#if UNSPOOL_CORTEX_M >= 8
    case UNSPOOL_NONSECURE_MSP:
        return UNSPOOL_MRS(msp_ns);
    case UNSPOOL_NONSECURE_THREAD_SP:
        return UNSPOOL_MRS(control_ns) & 2 ? UNSPOOL_MRS(psp_ns) : UNSPOOL_MRS(msp_ns);
    case UNSPOOL_FPCCR:
        return unspool_system_register(UNSPOOL_FPCCR_ADDRESS);
#endif
    default:
        return 0;
    }
}
#endif

#endif
