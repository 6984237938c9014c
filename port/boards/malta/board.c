/* QEMU's Malta. */
#include <unspool_mips.h>

#include "board.h"

#define UART ((volatile uint8_t *)(intptr_t)(int32_t)0xb80003f8)

/* Functions of their own, since MIPS16 has no instructions for the coprocessor. */
#define CP0_REGISTER(name, number)                                                                 \
    __attribute__((nomips16, unused)) static inline uint32_t board_get_##name(void)                \
    {                                                                                              \
        uint32_t value;                                                                            \
        __asm__ volatile("mfc0 %0, $" #number : "=r"(value));                                      \
        return value;                                                                              \
    }                                                                                              \
    __attribute__((nomips16, unused)) static inline void board_set_##name(uint32_t value)          \
    {                                                                                              \
        __asm__ volatile("mtc0 %0, $" #number "; ehb" : : "r"(value) : "memory");                  \
    }

CP0_REGISTER(count, 9)
CP0_REGISTER(compare, 11)
CP0_REGISTER(status, 12)
CP0_REGISTER(cause, 13)

enum {
    STATUS_ENABLE = 1,
    SOFT_INTERRUPT = 1 << 8,
    TIMER_INTERRUPT = 1 << 15,
    UART_STATUS = 5,
    UART_READY = 0x20
};

static void (*volatile soft_handler)(void);
static void (*volatile timer_handler)(void);

void board_init(void)
{
}

void board_write(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        while (!(UART[UART_STATUS] & UART_READY))
            continue;
        UART[0] = (uint8_t)text[i];
    }
}

uint32_t board_ticks(void)
{
    return board_get_count();
}

void board_interrupt(void (*handler)(void))
{
    uint32_t status = board_get_status();
    soft_handler = handler;
    board_set_cause(SOFT_INTERRUPT);
    board_set_status(status | SOFT_INTERRUPT | STATUS_ENABLE);
    board_set_status(status);
}

void board_set_timer(uint32_t ticks, void (*handler)(void))
{
    timer_handler = handler;
    board_set_compare(board_get_count() + ticks);
    board_set_status(board_get_status() | TIMER_INTERRUPT | STATUS_ENABLE);
}

__attribute__((weak, used)) void unspool_port_mips_exception(struct unspool_mips_context *context)
{
    if (context->cause & SOFT_INTERRUPT) {
        board_set_cause(0);
        soft_handler();
    } else {
        board_set_compare(board_get_count() - 1);
        timer_handler();
    }
}
