/* Each way to make a Cortex-M fault. A variant of 1 gives the faults their own handlers. */
#include "cortex_m.h"

#define MPU_CONTROL REGISTER(0xe000ed94)
#define MPU_NUMBER REGISTER(0xe000ed98)
#define MPU_BASE REGISTER(0xe000ed9c)
#define MPU_SIZE REGISTER(0xe000eda0)

enum {
    GUARD_BYTES = 256,
    MPU_ON_WITH_DEFAULT_MAP = 5,
    CCR_TRAP_UNALIGNED = 1 << 3,
    SHCSR_ALL_HANDLERS = 7 << 16
};

static volatile char *volatile unmapped = board_unmapped;
static void (*volatile hook)(void);

#define FAULT(name, ...)                                                                           \
    FRAME void name(uintptr_t variant)                                                             \
    {                                                                                              \
        if (variant)                                                                               \
            SHCSR |= SHCSR_ALL_HANDLERS;                                                           \
        __VA_ARGS__;                                                                               \
        STAY();                                                                                    \
    }

/* Makes the bottom of the task's stack read-only, and no place for code. */
FRAME void set_guard(void)
{
    MPU_NUMBER = 0;
#if __ARM_ARCH >= 8
    MPU_BASE = (uintptr_t)task_stack | 5;
    MPU_SIZE = ((uintptr_t)task_stack + GUARD_BYTES - 32) | 1;
#else
    MPU_BASE = (uintptr_t)task_stack;
    MPU_SIZE = 1 << 28 | 5 << 24 | 7 << 1 | 1;
#endif
    MPU_CONTROL = MPU_ON_WITH_DEFAULT_MAP;
    SYNCHRONISE();
}

FRAME void call(uintptr_t address)
{
    hook = (void (*)(void))address;
    hook();
    STAY();
}

FAULT(undefined, __asm__ volatile("udf #0"))
FAULT(breakpoint, __asm__ volatile("bkpt #0"))
FAULT(nmi, ICSR = 1U << 31; SYNCHRONISE())
FAULT(write_word, *(volatile int *)unmapped = 1)
FAULT(unaligned, CCR |= CCR_TRAP_UNALIGNED; SYNCHRONISE(); unmapped = task_stack + 1;
      sink = *(volatile int *)unmapped)
FAULT(protected_write, set_guard(); *(volatile char *)task_stack = 1)
FAULT(protected_call, set_guard(); call((uintptr_t)task_stack | 1))
FAULT(unmapped_call, call((uintptr_t)unmapped | 1))
FAULT(even_call, call((uintptr_t)set_guard - 1))

#if __ARM_ARCH_ISA_THUMB >= 2
FAULT(divide, sink = 7 / sink)
FAULT(floats_off, CPACR = 0; SYNCHRONISE(); __asm__ volatile(".inst.w 0xee000a10" /* vmov */))

#define ACCESS(name, instruction)                                                                  \
    FAULT(name, __asm__ volatile("mov r0, %0; movs r1, #0; " instruction                           \
                                 :                                                                 \
                                 : "r"(unmapped)                                                   \
                                 : "r0", "r1", "r2", "r3", "cc"))
ACCESS(read_word, "ldr r1, [r0]")
ACCESS(read_signed_byte, "ldrsb r2, [r0, r1]")
ACCESS(write_indexed, "strb r2, [r0, r1]")
ACCESS(read_wide, "ldr.w r1, [r0]")
ACCESS(write_pair, "strd r2, r3, [r0]")
ACCESS(read_many, "ldm r0!, {r1, r2}")
ACCESS(write_many, "stm r0!, {r1, r2}")
#endif

__attribute__((naked, used)) void SVC_Handler(void)
{
    __asm__("bx r0");
}

FAULT(bad_exception_return, __asm__ volatile("mov r0, %0; svc #0" : : "r"(0xffffffe2) : "r0"))

/* ---- Overflow ---- */

FRAME void recurse(void)
{
    if (sink == 0)
        recurse();
    STAY();
}

FRAME void recurse_on_main_stack(void)
{
    __asm__ volatile("mov sp, %0; bl recurse" : : "r"(TASK_STACK_TOP));
}

FAULT(task_hits_guard, set_guard(); board_run_task(recurse, TASK_STACK_TOP, 0))
FAULT(main_hits_guard, set_guard(); recurse_on_main_stack())
FAULT(task_leaves_memory, board_run_task(recurse, board_unmapped + 256, 0))

#if __ARM_ARCH >= 8
#define SET_LIMIT(name) __asm__ volatile("msr " #name ", %0" : : "r"(task_stack + 2048))

FRAME void one_large_frame(void)
{
    char buffer[3000];
    USE(buffer);
}

FRAME void large_frame_task(void)
{
    one_large_frame();
    STAY();
}

FAULT(task_hits_limit, SET_LIMIT(psplim); board_run_task(recurse, TASK_STACK_TOP, 0))
FAULT(main_hits_limit, SET_LIMIT(msplim); recurse_on_main_stack())
FAULT(frame_passes_limit, SET_LIMIT(psplim); board_run_task(large_frame_task, TASK_STACK_TOP, 0))
#endif
