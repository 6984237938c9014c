/* The non-secure half of a pair of images; see cortex_m_secure.c. */
#include "cortex_m.h"

#ifdef TRACE_PEND_SV
FRAME void PendSV_Handler(void)
{
    trace_both_ways();
    board_exit(0);
}
#else
FRAME void PendSV_Handler(void)
{
    print("non-secure interrupt\n");
}
#endif

FRAME void SVC_Handler(void)
{
    __builtin_trap();
}

FRAME void plain_trace(void)
{
    trace_both_ways();
    board_exit(0);
}

FRAME void task(void)
{
    use_floats();
    __asm__ volatile("svc #0" : : : "memory");
    STAY();
}

FRAME void nested_fault(void)
{
    board_run_task(task, TASK_STACK_TOP, 0);
}

FRAME void read_secure(void)
{
    sink = REGISTER(0x38000000);
}

FRAME void read_secure_in_task(void)
{
    board_run_task(read_secure, TASK_STACK_TOP, 0);
}

FRAME void call_secure(void)
{
    ((void (*)(void))0x10000101)();
}
