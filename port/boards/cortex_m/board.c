/* QEMU's MPS2 boards and its micro:bit. */
#include "board.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define SYSTICK_CONTROL REGISTER(0xe000e010)
#define SYSTICK_RELOAD REGISTER(0xe000e014)
#define SYSTICK_VALUE REGISTER(0xe000e018)
#define NVIC_ENABLE REGISTER(0xe000e100)
#define NVIC_PEND REGISTER(0xe000e200)
#define NVIC_PRIORITIES REGISTER(0xe000e400)
#define CCR REGISTER(0xe000ed14)
#define CPACR REGISTER(0xe000ed88)

enum {
    SYSTICK_COUNT = 5,
    SYSTICK_INTERRUPT = 7,
    CCR_TRAP_DIVISION = 1 << 4
};

static void (*volatile soft_handler)(void);
static void (*volatile timer_handler)(void);

void board_write(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
#ifdef BOARD_NRF_UART
        REGISTER(BOARD_NRF_UART + 0x51c) = (uint8_t)text[i];
#else
        while (REGISTER(BOARD_UART + 4) & 1)
            continue;
        REGISTER(BOARD_UART) = (uint8_t)text[i];
#endif
    }
}

__attribute__((used)) void board_exit(int status)
{
    uint32_t application_exit[] = {0x20026, (uint32_t)status};
    register uint32_t operation __asm__("r0") = 0x20;
    register uint32_t *argument __asm__("r1") = application_exit;
    for (;;)
        __asm__ volatile("bkpt 0xab" : : "r"(operation), "r"(argument) : "memory");
}

static void start_systick(uint32_t period, uint32_t control)
{
    SYSTICK_CONTROL = 0;
    SYSTICK_RELOAD = period;
    SYSTICK_VALUE = 0;
    SYSTICK_CONTROL = control;
}

void board_init(void)
{
#ifdef BOARD_NRF_UART
    REGISTER(BOARD_NRF_UART + 0x500) = 4;
    REGISTER(BOARD_NRF_UART + 0x008) = 1;
#else
    REGISTER(BOARD_UART + 0x10) = 16;
    REGISTER(BOARD_UART + 8) = 1;
#endif
#ifdef __ARM_FP
    CPACR |= 0xf << 20;
    __asm__ volatile("dsb; isb");
#endif
#ifdef __ARM_FEATURE_IDIV
    CCR |= CCR_TRAP_DIVISION;
#endif
    NVIC_PRIORITIES = 0x4080; /* interrupt 1 preempts interrupt 0 */
    NVIC_ENABLE = 3;
    start_systick(BOARD_TICK_RANGE - 1, SYSTICK_COUNT);
}

uint32_t board_ticks(void)
{
    return ~SYSTICK_VALUE;
}

void board_interrupt(void (*handler)(void))
{
    uint32_t exception;
    __asm__ volatile("mrs %0, ipsr" : "=r"(exception));
    soft_handler = handler;
    NVIC_PEND = exception == 0 ? 1 : 2;
    __asm__ volatile("dsb; isb" : : : "memory");
}

void board_set_timer(uint32_t ticks, void (*handler)(void))
{
    timer_handler = handler;
    start_systick(ticks, SYSTICK_INTERRUPT);
}

static void soft_interrupt(void)
{
    soft_handler();
}

static void timer_interrupt(void)
{
    SYSTICK_CONTROL = 0;
    REGISTER(0xe000ed04) = 1U << 25; /* a short period may have pended it again */
    timer_handler();
}

void board_reset(void)
{
    board_start();
}

/* As in a vendor's start-up file, firmware can define these. */
__attribute__((weak, naked)) void HardFault_Handler(void)
{
#ifdef BOARD_WITHOUT_FAULT_ENTRY
    __asm__("movs r0, #2; bl board_exit");
#else
    __asm__("ldr r0, =unspool_fault_entry; bx r0; .ltorg");
#endif
}

__attribute__((weak)) void SVC_Handler(void);
__attribute__((weak)) void PendSV_Handler(void);

__attribute__((used, section(".vectors"))) static void (*const vectors[])(void) = {
    [0] = (void (*)(void))board_ram_end,
    [1] = board_reset,
    [2] = HardFault_Handler,
    [3] = HardFault_Handler,
    [4] = HardFault_Handler,
    [5] = HardFault_Handler,
    [6] = HardFault_Handler,
    [7] = HardFault_Handler,
    [11] = SVC_Handler,
    [14] = PendSV_Handler,
    [15] = timer_interrupt,
    [16] = soft_interrupt,
    [17] = soft_interrupt,
};
