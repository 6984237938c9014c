/* Firmware that is started by code and a linker script that are not this project's. Of the board
 * it uses only the console. The link gives the addresses. */
#include "testing.h"

UNSPOOL_RAM({board_ram_start, board_ram_end});
#ifdef TEST_PACKED
UNSPOOL_TABLE(16 * 1024);
#endif

volatile int sink;

void unspool_port_write(const char *text, size_t length)
{
    board_write(text, length);
}

void unspool_port_halt(void)
{
    board_exit(1);
}

/* As docs/cortex-m.md shows it. */
__attribute__((naked)) void FAULT_HANDLER(void)
{
    __asm__("ldr r0, =unspool_fault_entry; bx r0; .ltorg");
}

FRAME int read_sensor(volatile int *address)
{
    return *address;
}

FRAME int main(void)
{
    board_init();
#ifdef GUARD_NULL
    volatile uint32_t *mpu = (volatile uint32_t *)0xe000ed94;
    mpu[2] = 1 << 4;     /* region 0, at address 0 */
    mpu[3] = 4 << 1 | 1; /* 32 bytes, no access */
    mpu[0] = 5;          /* on, over the default map */
    __asm__ volatile("dsb; isb" : : : "memory");
    unspool_print_backtrace();
    board_exit(0);
#endif
    sink = read_sensor((volatile int *)board_unmapped);
    return 0;
}
