/* Each exception of Cortex-A and Cortex-R, from each mode. The variant is the mode to run in. */
#include <unspool_cortex_ar.h>

#include "scenario_main.h"

#define WRITE_CP15(operands, value)                                                                \
    __asm__ volatile("mcr p15, 0, %0, " operands "; isb" : : "r"(value) : "memory")

enum {
    SCTLR_MEMORY_MANAGEMENT = 1,
    SCTLR_ALIGNMENT = 2
};

static volatile char *volatile unmapped = board_unmapped;
static void (*volatile hook)(void);

/* In cortex_ar.S. It does not return. */
void run_in_mode(void (*function)(void), void *stack_top, uintptr_t mode);

static void change_sctlr(uint32_t bits)
{
    uint32_t control;
    __asm__ volatile("mrc p15, 0, %0, c1, c0, 0" : "=r"(control));
    WRITE_CP15("c1, c0, 0", control ^ bits);
}

/* Its frame pointer is banked in FIQ mode. */
FRAME void variable_frame(void)
{
    char *buffer = __builtin_alloca((size_t)sink + 8);
    USE(buffer);
    hook();
    USE(buffer);
}

FRAME void nothing(void)
{
}

/* The symbol NAME_at marks the instruction. */
#define EXCEPTION(name, before, instruction)                                                       \
    FRAME void name##_body(void)                                                                   \
    {                                                                                              \
        before;                                                                                    \
        __asm__ volatile("mov r0, %0; " #name "_at: " instruction                                  \
                         :                                                                         \
                         : "r"(unmapped)                                                           \
                         : "r0", "r1", "memory");                                                  \
    }                                                                                              \
    FRAME void name(uintptr_t mode)                                                                \
    {                                                                                              \
        hook = name##_body;                                                                        \
        run_in_mode(variable_frame, TASK_STACK_TOP, mode);                                         \
    }

EXCEPTION(load, , "ldr r0, [r0]")
EXCEPTION(load_after_call, nothing(), "ldr r0, [r0]")
EXCEPTION(store, , "str r0, [r0]")
EXCEPTION(undefined, , "udf #0")
EXCEPTION(undefined_after_call, nothing(), "udf #0")
EXCEPTION(system_call, , "svc #1")
EXCEPTION(breakpoint, , "bkpt #0")
EXCEPTION(wild_call, nothing(), "blx r0")
EXCEPTION(unaligned, unmapped = task_stack + 1; change_sctlr(SCTLR_ALIGNMENT), "ldr r0, [r0]")
EXCEPTION(floats_off, WRITE_CP15("c1, c0, 2", 0), "mrc p10, 7, r0, c1, c0, 0")
EXCEPTION(bus_error, change_sctlr(SCTLR_MEMORY_MANAGEMENT), "ldr r0, [r0]")

#if __ARM_ARCH_PROFILE == 'A'
/* Changes to the short-descriptor format, with `access` for the section of board_unmapped. */
static void use_short_descriptors(uint32_t access)
{
    static _Alignas(16384) uint32_t table[4096];
    for (uint32_t section = 0; section < 0x500; section++)
        table[section] = section << 20 | 0xc02;
    table[(uintptr_t)board_unmapped >> 20] = access;
    change_sctlr(SCTLR_MEMORY_MANAGEMENT);
    WRITE_CP15("c2, c0, 2", 0);
    WRITE_CP15("c2, c0, 0", table);
    WRITE_CP15("c3, c0, 0", 1);
    WRITE_CP15("c8, c7, 0", 0);
    change_sctlr(SCTLR_MEMORY_MANAGEMENT);
}

EXCEPTION(short_unmapped, use_short_descriptors(0), "ldr r0, [r0]")
EXCEPTION(short_protected, use_short_descriptors(0x002), "str r0, [r0]")
EXCEPTION(short_domain, use_short_descriptors(0xc22), "ldr r0, [r0]")
#endif

FRAME void recurse(void)
{
    if (sink == 0)
        recurse();
    STAY();
}

FRAME void overflow(uintptr_t mode)
{
    run_in_mode(recurse, board_unmapped + 256, mode);
}

#ifdef HANDLES
/* Steps over the first exception. From the second it traces, and then gives up. */
FRAME void unspool_port_arm_exception(struct unspool_arm_context *context)
{
    static bool seen;
    if (!seen) {
        seen = true;
        print_trace("context", context->exception, (const uintptr_t[]){context->pc, context->sp},
                    2);
        context->r[0] = 42;
        if (context->exception != UNSPOOL_ARM_SVC)
            context->pc += context->pc & 1 ? 2 : 4;
        return;
    }
    if (HANDLES)
        unspool_arm_fault(context);
    trace_both_ways();
    board_exit(0);
}

#define TWICE(name, instruction)                                                                   \
    EXCEPTION(name, nothing(), instruction "; cmp r0, #42; bne 1f; mov r0, %0; " instruction "; 1:")
TWICE(handled_load, "ldr r0, [r0]")
TWICE(handled_undefined, "udf #0")
TWICE(handled_call, "svc #1")
TWICE(handled_breakpoint, "bkpt #0")
#endif

#if __ARM_ARCH_PROFILE == 'R'
FRAME void fiq_handler(void)
{
    trace_both_ways();
    board_exit(0);
}

FRAME void fiq_body(void)
{
    *(volatile uint32_t *)0x1014000c = UINT32_MAX; /* the controller raises FIQ in place of IRQ */
    board_interrupt(fiq_handler);
    __asm__ volatile("cpsie f; fiq_at: nop" : : : "memory");
}

FRAME void fiq(uintptr_t mode)
{
    hook = fiq_body;
    run_in_mode(variable_frame, TASK_STACK_TOP, mode);
}
#endif
