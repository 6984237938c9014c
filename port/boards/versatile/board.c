/* QEMU's Versatile PB with a Cortex-R5. */
#include <unspool_cortex_ar.h>

#include "board.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define COUNTER_24_MHZ REGISTER(0x1000005c)
#define VIC_STATUS REGISTER(0x10140008)
#define VIC_ENABLE REGISTER(0x10140010)
#define VIC_RAISE REGISTER(0x10140018)
#define VIC_LOWER REGISTER(0x1014001c)
#define TIMER_LOAD REGISTER(0x101e2000)
#define TIMER_CONTROL REGISTER(0x101e2008)
#define TIMER_CLEAR REGISTER(0x101e200c)

#define WRITE_CP15(operands, value)                                                                \
    __asm__ volatile("mcr p15, 0, %0, " operands : : "r"(value) : "memory")
#define UNMASK() __asm__ volatile("cpsie i; isb" : : : "memory")

enum {
    SOFT_INTERRUPT = 1 << 1,
    TIMER_INTERRUPT = 1 << 4,
    TIMER_ONCE = 0xa3,
    TICKS_A_TIMER_STEP = 24,
    REGION_NORMAL = 0x308,
    REGION_DEVICE = 0x1301,
    SCTLR_MPU = 1,
    VECTOR_WORDS = 16
};

extern const uint32_t board_vectors[VECTOR_WORDS];
void board_init_memory(void);

static void (*volatile on_request)(void);
static void (*volatile on_timer)(void);

static void set_region(unsigned number, uint32_t base, unsigned size_bits, uint32_t access)
{
    WRITE_CP15("c6, c2, 0", number);
    WRITE_CP15("c6, c1, 0", base);
    WRITE_CP15("c6, c1, 4", access);
    WRITE_CP15("c6, c1, 2", (size_bits - 1) << 1 | 1);
}

/* This board ignores an access to nothing, so the MPU has to refuse it. */
__attribute__((used)) void board_init_memory(void)
{
    for (unsigned i = 0; i < VECTOR_WORDS; i++)
        __asm__ volatile("str %0, [%1]" : : "r"(board_vectors[i]), "r"(4 * i) : "memory");
    set_region(0, 0x00000000, 27, REGION_NORMAL);
    set_region(1, 0x10000000, 28, REGION_DEVICE);
    uint32_t control;
    __asm__ volatile("mrc p15, 0, %0, c1, c0, 0" : "=r"(control));
    WRITE_CP15("c1, c0, 0; isb", control | SCTLR_MPU);
}

void board_init(void)
{
    VIC_ENABLE = SOFT_INTERRUPT | TIMER_INTERRUPT;
}

uint32_t board_ticks(void)
{
    return COUNTER_24_MHZ;
}

void board_interrupt(void (*handler)(void))
{
    on_request = handler;
    VIC_RAISE = SOFT_INTERRUPT;
    UNMASK();
}

void board_set_timer(uint32_t ticks, void (*handler)(void))
{
    on_timer = handler;
    TIMER_CONTROL = 0;
    TIMER_LOAD = ticks / TICKS_A_TIMER_STEP + 1;
    TIMER_CONTROL = TIMER_ONCE;
    UNMASK();
}

__attribute__((weak, used)) void unspool_port_arm_exception(struct unspool_arm_context *context)
{
    (void)context;
    if (VIC_STATUS & SOFT_INTERRUPT) {
        VIC_LOWER = SOFT_INTERRUPT;
        on_request();
    } else {
        TIMER_CLEAR = 1;
        on_timer();
    }
}
