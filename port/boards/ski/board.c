/* The Ski simulator in system mode. start.S explains the clock. */
#include <unspool_ia64.h>

#include "board.h"

enum {
    PUT_CHARACTER = 31,
    EXIT = 66,
    SINGLE_STEP_VECTOR = 0x6000,
    TASK_STORE_WORDS = 8192
};

void board_call_simulator(long argument, long number);
void board_start_stepping(void);
void board_raise_interrupt(void);
__attribute__((noreturn)) void board_enter_task(uintptr_t code, void *stack_top,
                                                uintptr_t return_address, uint64_t *store);

__attribute__((used)) volatile struct {
    uint64_t now, alarm;
} board_clock;

static void (*volatile soft_handler)(void);
static void (*volatile timer_handler)(void);

void board_init(void)
{
}

void board_write(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        board_call_simulator(text[i], PUT_CHARACTER);
}

void board_exit(int status)
{
    for (;;)
        board_call_simulator(status, EXIT);
}

uint32_t board_ticks(void)
{
    board_start_stepping();
    return (uint32_t)board_clock.now;
}

void board_interrupt(void (*handler)(void))
{
    soft_handler = handler;
    board_raise_interrupt();
}

/* Setting the alarm takes a few ticks, which must not pass it. */
void board_set_timer(uint32_t ticks, void (*handler)(void))
{
    timer_handler = handler;
    board_start_stepping();
    board_clock.alarm = board_clock.now + ticks + 32;
}

/* A function pointer leads to a descriptor, which lies with the code. */
static uintptr_t code_of(uintptr_t function)
{
    return function - 1 < (uintptr_t)board_ram_start ? *(const uintptr_t *)function : function;
}

void board_run_task(void (*entry)(void), void *stack_top, uintptr_t return_address)
{
    static uint64_t store[TASK_STORE_WORDS];
    board_enter_task(code_of((uintptr_t)entry), stack_top, code_of(return_address), store);
}

__attribute__((weak, used)) void unspool_port_ia64_exception(struct unspool_ia64_context *context)
{
    (context->vector == SINGLE_STEP_VECTOR ? timer_handler : soft_handler)();
}
