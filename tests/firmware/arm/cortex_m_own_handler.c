/* Firmware with a HardFault_Handler of its own. */
#include "cortex_m.h"

#ifdef JUMPS
FRAME void save_state(void)
{
    print("motors off\n");
}

__attribute__((naked)) void HardFault_Handler(void)
{
    __asm__("push {r0, lr}; bl save_state; pop {r0, r1}; mov lr, r1;"
            "ldr r0, =unspool_fault_entry; bx r0; .ltorg");
}
#else
FRAME void HardFault_Handler(void)
{
    print("motors off\n");
    unspool_panic("hard fault");
}
#endif

FRAME void crash(void)
{
    sink = *(volatile int *)board_unmapped;
}
