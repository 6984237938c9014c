/* Each exception of AArch64, and signed return addresses. */
#include <unspool_aarch64.h>

#include "scenario_main.h"

#define WRITE(name, value)                                                                         \
    __asm__ volatile("msr " #name ", %0; isb" : : "r"((uint64_t)(value)) : "memory")

enum {
    ON_MAIN_STACK,
    ON_TASK_STACK,
    AT_EL0,
    PLACE_MASK = 3,
    SIGNED = 4
};

#define SCTLR_MMU 1U
#define SCTLR_ALIGNMENT 2U
#define SCTLR_SIGNING 0xc0000000U

static volatile char *volatile unmapped = board_unmapped;
static void (*volatile hook)(void);

static inline __attribute__((always_inline)) void change_sctlr(uint64_t bits)
{
    uint64_t control;
    __asm__ volatile("mrs %0, sctlr_el1" : "=r"(control));
    WRITE(sctlr_el1, control ^ bits);
}

FRAME void variable_frame(void)
{
    char *buffer = __builtin_alloca((size_t)sink + 8);
    USE(buffer);
    hook();
    USE(buffer);
}

/* It never returns, so no function that began with signing off checks a signature. */
static inline __attribute__((always_inline)) void start(void (*body)(void), uintptr_t variant)
{
    hook = body;
    if (variant & SIGNED) {
        WRITE(s3_0_c2_c1_0, 0x0123456789abcdef); /* the A and B keys */
        WRITE(s3_0_c2_c1_2, 0xfedcba9876543210);
        change_sctlr(SCTLR_SIGNING);
    }
    if ((variant & PLACE_MASK) == AT_EL0) {
        change_sctlr(SCTLR_MMU);
        WRITE(sp_el0, TASK_STACK_TOP);
        WRITE(elr_el1, variable_frame);
        WRITE(spsr_el1, 0);
        __asm__ volatile("mov x30, #0; eret");
    }
    if ((variant & PLACE_MASK) == ON_TASK_STACK)
        board_run_task(variable_frame, TASK_STACK_TOP, 0);
    variable_frame();
    board_exit(0);
}

#define SCENARIO(name, ...)                                                                        \
    FRAME void name##_body(void)                                                                   \
    {                                                                                              \
        __VA_ARGS__;                                                                               \
        STAY();                                                                                    \
    }                                                                                              \
    FRAME void name(uintptr_t variant)                                                             \
    {                                                                                              \
        start(name##_body, variant);                                                               \
    }

/* The symbol NAME_at marks the instruction. */
#define EXCEPTION(name, before, instruction)                                                       \
    SCENARIO(name, before; __asm__ volatile("mov x0, %0; " #name "_at: " instruction               \
                                            :                                                      \
                                            : "r"(unmapped)                                        \
                                            : "x0"))

EXCEPTION(load, , "ldr x0, [x0]")
EXCEPTION(store, , "str x0, [x0]")
EXCEPTION(undefined, , "udf #0")
EXCEPTION(system_call, , "svc #7")
EXCEPTION(breakpoint, , "brk #9")
EXCEPTION(floats_off, WRITE(cpacr_el1, 0), "fmov d0, x0")
EXCEPTION(bus_error, change_sctlr(SCTLR_MMU), "ldr x0, [x0]")
EXCEPTION(unaligned, unmapped = task_stack + 1; change_sctlr(SCTLR_ALIGNMENT), "ldxr x0, [x0]")

SCENARIO(call_null, unmapped = NULL; ((void (*)(void))(uintptr_t)unmapped)())
SCENARIO(call_misaligned, unmapped = task_stack + 2; ((void (*)(void))(uintptr_t)unmapped)())

FRAME void recurse(void)
{
    if (sink == 0)
        recurse();
    STAY();
}

SCENARIO(overflow, __asm__ volatile("mov sp, %0; bl recurse" : : "r"(unmapped + 256)))

/* Shows the return address as it lies on the stack. */
SCENARIO(traced, print_trace("saved", 0, (uintptr_t *)__builtin_frame_address(0) + 1, 1);
         trace_both_ways(); board_exit(0))

SCENARIO(forged, ((volatile uintptr_t *)__builtin_frame_address(0))[1] = (uintptr_t)recurse + 8;
         board_write("", 0))

#ifdef HANDLES
/* Steps over the first exception, and gives up at the second. */
FRAME void unspool_port_aarch64_exception(struct unspool_aarch64_context *context)
{
    static bool seen;
    if (seen) {
        if (HANDLES)
            unspool_aarch64_fault(context);
        trace_both_ways();
        board_exit(0);
    }
    seen = true;
    context->x[0] = 42;
    context->pc += 4;
}

__asm__(".global board_fault; board_fault: b unspool_aarch64_exception_entry");

EXCEPTION(handled, , "ldr x0, [x0]; cmp x0, #42; b.ne 1f; brk #1; 1:")
EXCEPTION(handled_without_floats, WRITE(cpacr_el1, 0),
          "ldr x0, [x0]; cmp x0, #42; b.ne 1f; brk #1; 1:")
#endif
