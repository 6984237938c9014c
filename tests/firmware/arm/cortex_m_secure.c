/* The secure half of a pair of images for the AN505; cortex_m_nonsecure.c is the other. */
#include "cortex_m.h"

#define SAU_CONTROL REGISTER(0xe000edd0)
#define SAU_NUMBER REGISTER(0xe000edd8)
#define SAU_BASE REGISTER(0xe000eddc)
#define SAU_LIMIT REGISTER(0xe000ede0)
#define AIRCR REGISTER(0xe000ed0c)
#define NSACR REGISTER(0xe000ed8c)
#define NONSECURE_ICSR REGISTER(0xe002ed04)
#define NONSECURE_VTOR REGISTER(0xe002ed08)
#define NONSECURE_PERIPHERALS REGISTER(0x50080084)
#define NONSECURE_VECTORS ((const volatile uint32_t *)0x00200000)

enum {
    FLOATS = 1,
    SECURE_FLOATS = 2,
    PROCESS_STACK = 4,
    OWN_FAULTS = 1,
    AIRCR_NONSECURE_FAULTS = 0x05fa0000 | 1 << 13,
    SHCSR_SECURE_FAULT = 1 << 19,
    FPCCR_TREAT_AS_SECURE = 1 << 26,
    PEND_SV = 1 << 28,
    UART = 1 << 5
};

/* The non-secure stacks are here too, so that a report can read a frame on them. */
UNSPOOL_RAM({board_ram_start, board_ram_end}, {(void *)0x28200000, (void *)0x28400000});
#ifdef TEST_PACKED
UNSPOOL_TABLE(16 * 1024);
#endif

typedef void __attribute__((cmse_nonsecure_call)) nonsecure_function(void);

static void give_region(unsigned number, uint32_t start)
{
    SAU_NUMBER = number;
    SAU_BASE = start;
    SAU_LIMIT = (start + (2 << 20) - 32) | 1;
}

/* Opens the blocks of a memory protection controller, from `share` halves of them on. */
static void give_blocks(uintptr_t controller, unsigned share)
{
    uint32_t words = REGISTER(controller + 0x10) + 1;
    for (uint32_t word = words * share / 2; word < words; word++) {
        REGISTER(controller + 0x18) = word;
        REGISTER(controller + 0x1c) = UINT32_MAX;
    }
}

static void partition(void)
{
    give_blocks(0x58007000, 1);
    give_blocks(0x58009000, 0);
    give_region(0, 0x00200000);
    give_region(1, 0x28200000);
    give_region(2, BOARD_UART);
    SAU_CONTROL = 1;
    NONSECURE_PERIPHERALS = UART;
    NSACR = 3 << 10;
    SHCSR |= SHCSR_SECURE_FAULT;
    SYNCHRONISE();
    NONSECURE_VTOR = (uintptr_t)NONSECURE_VECTORS;
    __asm__ volatile("msr msp_ns, %0" : : "r"(NONSECURE_VECTORS[0]));
}

FRAME void boot(uintptr_t variant)
{
    partition();
    if (variant & OWN_FAULTS)
        AIRCR = AIRCR_NONSECURE_FAULTS;
    ((nonsecure_function *)(NONSECURE_VECTORS[1] - 1))();
}

FRAME void secure_handler(void)
{
    trace_both_ways();
    board_exit(0);
}

static volatile uintptr_t chosen;

/* The non-secure interrupt comes first, so the processor also stacks r4-r11; the secure one then
 * chains onto that frame. alloca makes the trace depend on the stacked r7. */
FRAME void preempted(void)
{
    char *buffer = __builtin_alloca((size_t)sink + 8);
    if (chosen & FLOATS)
        use_floats();
    __asm__ volatile("cpsid i" : : : "memory");
    NONSECURE_ICSR = PEND_SV;
    board_interrupt(secure_handler);
    __asm__ volatile("cpsie i; isb" : : : "memory");
    USE(buffer);
}

FRAME void preempt(uintptr_t variant)
{
    chosen = variant;
    partition();
    if (variant & SECURE_FLOATS)
        FPCCR |= FPCCR_TREAT_AS_SECURE;
    if (variant & PROCESS_STACK)
        board_run_task(preempted, TASK_STACK_TOP, 0);
    preempted();
    STAY();
}
