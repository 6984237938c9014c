/* QEMU's microvm: a PC with a serial port and a local APIC. */
#include <unspool_x86_64.h>

#include "board.h"
#include "pc.h"

#define APIC(offset) (*(volatile uint32_t *)(BOARD_APIC + (offset)))

enum {
    UART = 0x3f8,
    UART_STATUS = UART + 5,
    UART_READY = 0x20,
    DEBUG_EXIT = 0xf4,
    APIC_END_OF_INTERRUPT = 0xb0,
    APIC_CONTROL = 0xf0,
    APIC_ENABLE = 0x1ff,
    APIC_TIMER = 0x320,
    APIC_TIMER_COUNT = 0x380,
    APIC_TIMER_DIVIDER = 0x3e0,
    DIVIDE_BY_ONE = 11,
    DOUBLE_FAULT = 8,
    SOFT_VECTOR = 32,
    TIMER_VECTOR = 33,
    INTERRUPT_GATE = 0x8e,
    TASK_STATE_SEGMENT = 0x89,
    TASK_SELECTOR = 16
};

#define MSR_FS_BASE 0xc0000100U

struct __attribute__((packed)) table_pointer {
    uint16_t limit;
    const void *base;
};

static uint64_t segments[4];
static uint64_t gates[256][2];
static struct __attribute__((packed)) {
    uint8_t unused[36];
    void *interrupt_stacks[7];
    uint8_t reserved[12];
} task_state;
__attribute__((aligned(16))) static char interrupt_stack[8192];

/* Room for thread-local variables that start as zero, such as libstdc++'s. */
static struct {
    __attribute__((aligned(16))) char variables[256];
    void *self;
} thread;

static void (*volatile soft_handler)(void);
static void (*volatile timer_handler)(void);

static void write_port(uint16_t port, uint8_t value)
{
    __asm__ volatile("outb %0, %1" : : "a"(value), "Nd"(port));
}

static uint8_t read_port(uint16_t port)
{
    uint8_t value;
    __asm__ volatile("inb %1, %0" : "=a"(value) : "Nd"(port));
    return value;
}

void board_set_gate(unsigned vector, const void *entry, bool own_stack)
{
    uint64_t address = (uintptr_t)entry;
    gates[vector][0] = (address & 0xffff) | BOARD_CODE_SELECTOR << 16 | (uint64_t)own_stack << 32 |
                       (uint64_t)INTERRUPT_GATE << 40 | address >> 16 << 48;
    gates[vector][1] = address >> 32;
}

static void load_tables(void)
{
    uint64_t base = (uintptr_t)&task_state;
    task_state.interrupt_stacks[0] = interrupt_stack + sizeof interrupt_stack;
    segments[BOARD_CODE_SELECTOR / 8] = BOARD_CODE_SEGMENT;
    segments[TASK_SELECTOR / 8] = (sizeof task_state - 1) | (base & 0xffffff) << 16 |
                                  (uint64_t)TASK_STATE_SEGMENT << 40 | base >> 24 << 56;
    segments[TASK_SELECTOR / 8 + 1] = base >> 32;
    struct table_pointer gdt = {sizeof segments - 1, segments};
    struct table_pointer idt = {sizeof gates - 1, gates};
    __asm__ volatile("lgdt %0; lidt %1; ltr %w2"
                     :
                     : "m"(gdt), "m"(idt), "r"(TASK_SELECTOR)
                     : "memory");
}

void board_init(void)
{
    load_tables();
#ifndef BOARD_WITHOUT_FAULT_ENTRY
    for (unsigned vector = 0; vector < SOFT_VECTOR; vector++)
        board_set_gate(vector, unspool_x86_64_fault_stubs[vector], vector == DOUBLE_FAULT);
#endif
    thread.self = &thread.self;
    uint64_t base = (uintptr_t)thread.self;
    __asm__ volatile("wrmsr" : : "c"(MSR_FS_BASE), "a"((uint32_t)base), "d"(base >> 32));
}

void board_write(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        while (!(read_port(UART_STATUS) & UART_READY))
            continue;
        write_port(UART, (uint8_t)text[i]);
    }
}

void board_exit(int status)
{
    for (;;)
        write_port(DEBUG_EXIT, (uint8_t)status);
}

uint32_t board_ticks(void)
{
    return (uint32_t)__builtin_ia32_rdtsc();
}

void board_interrupt(void (*handler)(void))
{
    soft_handler = handler;
    board_set_gate(SOFT_VECTOR, unspool_x86_64_exception_stubs[SOFT_VECTOR], false);
    __asm__ volatile("int %0" : : "i"(SOFT_VECTOR) : "memory");
}

void board_set_timer(uint32_t ticks, void (*handler)(void))
{
    timer_handler = handler;
    board_set_gate(TIMER_VECTOR, unspool_x86_64_exception_stubs[TIMER_VECTOR], false);
    APIC(APIC_CONTROL) = APIC_ENABLE;
    APIC(APIC_TIMER_DIVIDER) = DIVIDE_BY_ONE;
    APIC(APIC_TIMER) = TIMER_VECTOR;
    APIC(APIC_TIMER_COUNT) = ticks ? ticks : 1;
    __asm__ volatile("sti" : : : "memory");
}

__attribute__((weak, used, target("general-regs-only"))) void
unspool_port_x86_64_exception(struct unspool_x86_64_context *context)
{
    __attribute__((aligned(16))) char vector_registers[512];
    __asm__ volatile("fxsave64 %0" : "=m"(vector_registers) : : "memory");
    if (context->vector == SOFT_VECTOR) {
        soft_handler();
    } else {
        timer_handler();
        APIC(APIC_END_OF_INTERRUPT) = 0;
    }
    __asm__ volatile("fxrstor64 %0" : : "m"(vector_registers) : "memory");
}
