/* Handlers that the compiler writes. Each exception comes from the instruction after a call, where
 * the interrupted rip looks most like a return address. */
#include "pc/pc.h"
#include "scenario_main.h"

#define HANDLER __attribute__((interrupt, used))
#ifdef __clang__
#pragma clang diagnostic ignored "-Winterrupt-service-routine"
#endif

enum {
    UNDEFINED_INSTRUCTION = 6,
    PAGE_FAULT = 14,
    SOFT_VECTOR = 40
};

enum {
    ERROR_CODE = 1,
    OWN_STACK = 2,
    NEVER_RETURNS = 4,
    FAULTS = 8
};

struct pushed {
    volatile uintptr_t rip;
};

__attribute__((noreturn)) FRAME void trace_and_exit(void)
{
    trace_both_ways();
    board_exit(0);
}

HANDLER void plain_returning(struct pushed *pushed)
{
    trace_both_ways();
    pushed->rip += 2;
}

HANDLER void coded_returning(struct pushed *pushed, unsigned long error)
{
    sink = (int)error;
    trace_both_ways();
    pushed->rip += 2;
}

HANDLER void plain_final(__attribute__((unused)) struct pushed *pushed)
{
    trace_and_exit();
}

HANDLER void coded_final(__attribute__((unused)) struct pushed *pushed, unsigned long error)
{
    sink = (int)error;
    trace_and_exit();
}

HANDLER void plain_faulting(__attribute__((unused)) struct pushed *pushed)
{
    sink = *(volatile int *)board_unmapped;
}

HANDLER void empty_handler(__attribute__((unused)) struct pushed *pushed)
{
}

FRAME void nothing(void)
{
    STAY();
}

#define AFTER_CALL(name, instruction)                                                              \
    FRAME void name(void)                                                                          \
    {                                                                                              \
        uintptr_t zeros[8] = {0};                                                                  \
        USE(zeros);                                                                                \
        __asm__ volatile("call nothing\n" instruction : : "b"(board_unmapped) : "memory");         \
        nothing();                                                                                 \
        USE(zeros);                                                                                \
    }

AFTER_CALL(plain_victim, "ud2")
AFTER_CALL(coded_victim, "mov %%eax, (%%rbx)")

FRAME void compiled_handler(uintptr_t variant)
{
    const void *plain = variant & FAULTS          ? (const void *)plain_faulting
                        : variant & NEVER_RETURNS ? (const void *)plain_final
                                                  : (const void *)plain_returning;
    const void *coded =
        variant & NEVER_RETURNS ? (const void *)coded_final : (const void *)coded_returning;
    if (variant & ERROR_CODE)
        board_set_gate(PAGE_FAULT, coded, variant & OWN_STACK);
    else
        board_set_gate(UNDEFINED_INSTRUCTION, plain, variant & OWN_STACK);
    (variant & ERROR_CODE ? coded_victim : plain_victim)();
    STAY();
}

FRAME void ordinary(void)
{
    trace_both_ways();
    STAY();
}

/* The call's return address takes the place of an old interrupt's rip, under the rest of it. */
void over_old_interrupt(void);
__asm__(".pushsection .text.over_old_interrupt, \"ax\"\n"
        ".global over_old_interrupt\n"
        ".type over_old_interrupt, @function\n"
        "over_old_interrupt: .cfi_startproc\n"
        "push %rax; .cfi_adjust_cfa_offset 8\n"
        "int $40\n"
        "sub $32, %rsp; .cfi_adjust_cfa_offset 32\n"
        "cmpq $8, (%rsp); jne 1f\n"
        "call ordinary\n"
        "1: add $40, %rsp; .cfi_adjust_cfa_offset -40\n"
        "ret; .cfi_endproc\n"
        ".size over_old_interrupt, . - over_old_interrupt\n"
        ".popsection");

FRAME void stale_interrupt(void)
{
    board_set_gate(SOFT_VECTOR, (const void *)empty_handler, false);
    over_old_interrupt();
    STAY();
}
