/* For the ARM cores that have no atomic instructions: one core, running privileged. */
#include "../../../core/eh/abi.h"

#if UNSPOOL_ARM32 && __GCC_ATOMIC_INT_LOCK_FREE != 2
#if UNSPOOL_CORTEX_M
#define IN_ARM_STATE
#define MASK "mrs %0, primask\n cpsid i"
#define UNMASK "msr primask, %0"
#else
#define IN_ARM_STATE target("arm")
#define MASK "mrs %0, cpsr\n orr r12, %0, #0xc0\n msr cpsr_c, r12"
#define UNMASK "msr cpsr_c, %0"
#endif

__attribute__((weak, IN_ARM_STATE)) uintptr_t unspool_port_enter_critical(void)
{
    uintptr_t key;
    __asm__ volatile(MASK : "=r"(key) : : "r12", "memory");
    return key;
}

__attribute__((weak, IN_ARM_STATE)) void unspool_port_leave_critical(uintptr_t key)
{
    __asm__ volatile(UNMASK : : "r"(key) : "memory");
}
#endif
