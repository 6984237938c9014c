/* An unprivileged task that traces itself. It may touch no system register, nor the console. */
#include "cortex_m.h"

static uintptr_t pcs[8];
static size_t count;
static enum unspool_stop why;

FRAME void SVC_Handler(void)
{
    print_trace("trace", why, pcs, count);
    board_exit(0);
}

FRAME void unprivileged_task(void)
{
    __asm__ volatile("msr control, %0; isb" : : "r"(3));
    count = unspool_backtrace(pcs, 8, &why);
    __asm__ volatile("svc #0" : : : "memory");
}

/* Code without tables makes the walk ask whether it has reached the initial sp. */
void undescribed_entry(void);
__asm__(".section .text.undescribed_entry; .thumb_func; undescribed_entry: mov sp, sp;"
        "mov r0, sp; ldr r0, [r0]; mov sp, r0; bl unprivileged_task; b .;"
        ".size undescribed_entry, . - undescribed_entry; .previous");

FRAME void unprivileged(uintptr_t undescribed)
{
    *(char **)TASK_STACK_TOP = TASK_STACK_TOP;
    board_run_task(undescribed ? undescribed_entry : unprivileged_task, TASK_STACK_TOP, 0);
}
