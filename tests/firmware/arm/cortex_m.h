/* The system registers that the Cortex-M tests touch. */
#ifndef TEST_CORTEX_M_H
#define TEST_CORTEX_M_H

#include "scenario_main.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define ICSR REGISTER(0xe000ed04)
#define VTOR REGISTER(0xe000ed08)
#define CCR REGISTER(0xe000ed14)
#define SHCSR REGISTER(0xe000ed24)
#define CPACR REGISTER(0xe000ed88)
#define FPCCR REGISTER(0xe000ef34)
#define FPCCR_LAZY (1U << 30)

#define SYNCHRONISE() __asm__ volatile("dsb; isb" : : : "memory")

static inline void use_floats(void)
{
#ifdef __ARM_FP
    __asm__ volatile("vmov s0, %0" : : "r"(1) : "s0");
#endif
}

#endif
