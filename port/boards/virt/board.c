/* QEMU's virt, in AArch32 or AArch64: a GICv2 and the generic timer. */
#include "board.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define DISTRIBUTOR_CONTROL REGISTER(0x08000000)
#define DISTRIBUTOR_ENABLE REGISTER(0x08000100)
#define DISTRIBUTOR_RAISE REGISTER(0x08000f00)
#define CPU_CONTROL REGISTER(0x08010000)
#define CPU_PRIORITY_MASK REGISTER(0x08010004)
#define CPU_ACKNOWLEDGE REGISTER(0x0801000c)
#define CPU_END REGISTER(0x08010010)

#ifdef __aarch64__
#include <unspool_aarch64.h>
#define HANDLER unspool_port_aarch64_exception(struct unspool_aarch64_context *context)
#define READ_COUNT "mrs %0, cntvct_el0"
#define WRITE_TIMER_VALUE "msr cntv_tval_el0, %0"
#define WRITE_TIMER_CONTROL "msr cntv_ctl_el0, %0"
#define UNMASK "msr daifclr, #2; isb"
#else
#include <unspool_cortex_ar.h>
#define HANDLER unspool_port_arm_exception(struct unspool_arm_context *context)
#define READ_COUNT "mrrc p15, 1, %Q0, %R0, c14"
#define WRITE_TIMER_VALUE "mcr p15, 0, %0, c14, c3, 0"
#define WRITE_TIMER_CONTROL "mcr p15, 0, %0, c14, c3, 1"
#define UNMASK "cpsie i; isb"
#endif
#define WRITE(instruction, value)                                                                  \
    __asm__ volatile(instruction : : "r"((uintptr_t)(value)) : "memory")

enum {
    SOFT_INTERRUPT = 0,
    TIMER_INTERRUPT = 27,
    TO_THIS_CORE = 2 << 24
};

static void (*volatile on_request)(void);
static void (*volatile on_timer)(void);

void board_init(void)
{
    DISTRIBUTOR_ENABLE = 1 << SOFT_INTERRUPT | 1 << TIMER_INTERRUPT;
    DISTRIBUTOR_CONTROL = 1;
    CPU_PRIORITY_MASK = 0xff;
    CPU_CONTROL = 1;
}

uint32_t board_ticks(void)
{
    uint64_t count;
    __asm__ volatile(READ_COUNT : "=r"(count));
    return (uint32_t)count;
}

void board_interrupt(void (*handler)(void))
{
    on_request = handler;
    DISTRIBUTOR_RAISE = TO_THIS_CORE | SOFT_INTERRUPT;
    __asm__ volatile(UNMASK : : : "memory");
}

void board_set_timer(uint32_t ticks, void (*handler)(void))
{
    on_timer = handler;
    WRITE(WRITE_TIMER_VALUE, ticks);
    WRITE(WRITE_TIMER_CONTROL, 1);
    __asm__ volatile(UNMASK : : : "memory");
}

__attribute__((weak, used)) void HANDLER
{
    (void)context;
    uint32_t interrupt = CPU_ACKNOWLEDGE;
    if (interrupt == TIMER_INTERRUPT)
        WRITE(WRITE_TIMER_CONTROL, 0);
    CPU_END = interrupt;
    (interrupt == TIMER_INTERRUPT ? on_timer : on_request)();
}
