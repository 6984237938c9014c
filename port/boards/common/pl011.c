/* The console of the Cortex-A, Cortex-R and AArch64 boards. */
#include "board.h"

#define UART ((volatile uint32_t *)BOARD_UART)

enum {
    UART_DATA = 0,
    UART_FLAGS = 6,
    UART_FULL = 1 << 5
};

void board_write(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        while (UART[UART_FLAGS] & UART_FULL)
            continue;
        UART[UART_DATA] = (uint8_t)text[i];
    }
}
