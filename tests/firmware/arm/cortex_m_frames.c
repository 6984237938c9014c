/* Each layout of a Cortex-M exception frame. */
#include "cortex_m.h"

enum {
    PROCESS_STACK = 1,
    MISALIGNED = 2,
    FLOATS = 4,
    EAGER = 8,
    IN_HANDLER = 16,
    FAULT = 32,
    UNPRIVILEGED = 64
};

static volatile uintptr_t chosen;

/* In cortex_m_frames.S. Each puts its sp in r2, then faults on `address` or, if it is 0, traps. */
void with_aligned_sp(const void *address);
void with_misaligned_sp(const void *address);

FRAME void SVC_Handler(void)
{
    if (chosen & FLOATS)
        use_floats(); /* completes the lazy stacking */
    trace_both_ways();
    board_exit(0);
}

FRAME void worker(void)
{
    if (chosen & FLOATS)
        use_floats();
    if (chosen & UNPRIVILEGED)
        __asm__ volatile("msr control, %0; isb" : : "r"(3));
    (chosen & MISALIGNED ? with_misaligned_sp : with_aligned_sp)(chosen & FAULT ? board_unmapped
                                                                                : NULL);
    STAY();
}

FRAME void thread(void)
{
    if (chosen & FLOATS)
        use_floats();
    if (chosen & IN_HANDLER)
        board_interrupt(worker);
    else
        worker();
    STAY();
}

FRAME void exception_frame(uintptr_t variant)
{
    chosen = variant;
    if (variant & EAGER)
        FPCCR &= ~FPCCR_LAZY;
    if (variant & PROCESS_STACK)
        board_run_task(thread, TASK_STACK_TOP, 0);
    thread();
    STAY();
}
