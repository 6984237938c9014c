/* QEMU's Malta. */
#include <unspool_mips.h>

#include "board.h"

#define UART ((volatile uint8_t *)(intptr_t)(int32_t)0xb80003f8)

#define READ_CP0(number)                                                                           \
    __extension__({                                                                                \
        uint32_t value;                                                                            \
        __asm__ volatile("mfc0 %0, $" #number : "=r"(value));                                      \
        value;                                                                                     \
    })
#define WRITE_CP0(number, value)                                                                   \
    __asm__ volatile("mtc0 %0, $" #number "; ehb" : : "r"(value) : "memory")
#define COUNT() READ_CP0(9)
#define SET_COMPARE(value) WRITE_CP0(11, value)
#define STATUS() READ_CP0(12)
#define SET_STATUS(value) WRITE_CP0(12, value)
#define SET_CAUSE(value) WRITE_CP0(13, value)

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
    return COUNT();
}

void board_interrupt(void (*handler)(void))
{
    uint32_t status = STATUS();
    soft_handler = handler;
    SET_CAUSE(SOFT_INTERRUPT);
    SET_STATUS(status | SOFT_INTERRUPT | STATUS_ENABLE);
    SET_STATUS(status);
}

void board_set_timer(uint32_t ticks, void (*handler)(void))
{
    timer_handler = handler;
    SET_COMPARE(COUNT() + ticks);
    SET_STATUS(STATUS() | TIMER_INTERRUPT | STATUS_ENABLE);
}

__attribute__((used)) void unspool_port_mips_exception(struct unspool_mips_context *context)
{
    if (context->cause & SOFT_INTERRUPT) {
        SET_CAUSE(0);
        soft_handler();
    } else {
        SET_COMPARE(COUNT() - 1);
        timer_handler();
    }
}
