/* A handler that the compiler writes: it runs in the exception's own mode, and saves nothing that
 * leads to the interrupted code. KIND is the attribute's argument. */
#include "scenario_main.h"

/* GCC warns of the FPU registers that such a handler does not save. */
#pragma GCC diagnostic ignored "-Wattributes"

#define TEXT(word) #word
#define HANDLER(kind) __attribute__((interrupt(TEXT(kind)))) FRAME

HANDLER(KIND) void handler(void)
{
#if defined(FAULTS)
    sink = *(volatile int *)board_unmapped;
#elif defined(NEVER_RETURNS)
    trace_both_ways();
    board_exit(0);
#else
    void (*volatile leave)(int) = board_exit;
    trace_both_ways();
    leave(0);
#endif
}

/* Enters the handler as the processor would, with a return address that follows a call. */
__attribute__((target("arm"))) FRAME void take_exception(uintptr_t mode)
{
    __asm__ volatile("msr cpsr_c, %0; mov sp, %1; blx %2"
                     :
                     : "l"(mode | 0xc0), "l"(TASK_STACK_TOP), "l"(handler)
                     : "lr");
}

FRAME void lookalike(void)
{
    int locals[4];
    USE(locals);
    trace_both_ways();
    board_exit(0);
}
