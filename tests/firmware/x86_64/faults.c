/* Exceptions, gates and stacks. NAME_at is where scenario NAME must be reported. */
#include <unspool_x86_64.h>

#include "pc/pc.h"
#include "scenario_main.h"

enum {
    UNDEFINED_INSTRUCTION = 6,
    PAGE_FAULT = 14
};

#define FAULTS(name, code)                                                                         \
    FRAME void name(void)                                                                          \
    {                                                                                              \
        __asm__ volatile(code : : "b"(board_unmapped), "c"(0UL) : "rax", "rdx", "memory");         \
        sink++;                                                                                    \
    }
#define AT(name) ".global " #name "_at\n" #name "_at: "

FAULTS(divide, AT(divide) "div %%ecx")
FAULTS(breakpoint, "int3\n" AT(breakpoint))
FAULTS(undefined, AT(undefined) "ud2")
FAULTS(read, AT(read) "mov 8(%%rbx), %%eax")
FAULTS(write, AT(write) "mov %%eax, 16(%%rbx)")
FAULTS(non_canonical, "bts $62, %%rcx\n" AT(non_canonical) "mov (%%rcx), %%eax")
FAULTS(bad_selector, "mov $0x1230, %%eax\n" AT(bad_selector) "mov %%eax, %%ds")
FAULTS(missing_gate, AT(missing_gate) "int $99")
FAULTS(fpu_off, "mov %%cr0, %%rax; or $8, %%eax; mov %%rax, %%cr0\n" AT(fpu_off) "fninit")

FRAME void straight_from_the_gate(uintptr_t with_error_code)
{
    board_set_gate(UNDEFINED_INSTRUCTION, (const void *)unspool_fault_entry, false);
    board_set_gate(PAGE_FAULT, (const void *)unspool_fault_entry, false);
    (with_error_code ? write : undefined)();
    STAY();
}

/* ---- Overflow: nothing is mapped below RAM ---- */

FRAME void recurse(void)
{
    char buffer[200];
    USE(buffer);
    if (sink == 0)
        recurse();
    USE(buffer);
}

FRAME void overflow(uintptr_t page_fault_has_own_stack)
{
    board_set_gate(PAGE_FAULT, unspool_x86_64_fault_stubs[PAGE_FAULT], page_fault_has_own_stack);
    board_run_task(recurse, board_ram_start + 2048, 0);
}

/* Keeps the stack above away from the variables. */
__attribute__((section(".ram_code"), used)) const char overflow_stack[2048] = {1};

/* ---- Handled exceptions ---- */

static bool gives_up;

__attribute__((used)) void unspool_port_x86_64_exception(struct unspool_x86_64_context *context)
{
    if (gives_up)
        unspool_x86_64_fault(context);
    print_trace("context", UNSPOOL_COMPLETE, &context->vector, 2);
    trace_both_ways();
    context->rip += 3; /* each scenario's instruction */
    context->rax = 0x600d;
    __asm__ volatile("xor %%ecx, %%ecx; xor %%r11d, %%r11d" : : : "rcx", "r11");
}

#define RESUMES(name, instruction)                                                                 \
    FRAME void name(void)                                                                          \
    {                                                                                              \
        register uintptr_t r11 __asm__("r11") = 11;                                                \
        uintptr_t rax = 0, rcx = 12;                                                               \
        __asm__ volatile(AT(name) instruction                                                      \
                         : "+a"(rax), "+c"(rcx), "+r"(r11)                                         \
                         : "b"(board_unmapped)                                                     \
                         : "memory");                                                              \
        if (rax != 0x600d || rcx != 12 || r11 != 11)                                               \
            board_exit(2);                                                                         \
    }

RESUMES(resumes_undefined, "ud2; nop")
RESUMES(resumes_write, "mov %%eax, 16(%%rbx)")

enum {
    ERROR_CODE = 1,
    OWN_STACK = 2,
    GIVES_UP = 4
};

FRAME void handled(uintptr_t variant)
{
    unsigned vector = variant & ERROR_CODE ? PAGE_FAULT : UNDEFINED_INSTRUCTION;
    gives_up = variant & GIVES_UP;
    board_set_gate(vector, unspool_x86_64_exception_stubs[vector], variant & OWN_STACK);
    (variant & ERROR_CODE ? resumes_write : resumes_undefined)();
    STAY();
}

/* ---- Calls through a bad pointer, in each way of naming the pointer ---- */

static void *pointers[64];

#define CALLS(name, code)                                                                          \
    FRAME void name(void)                                                                          \
    {                                                                                              \
        register void **r12 __asm__("r12") = pointers;                                             \
        register void *r9 __asm__("r9") = board_unmapped;                                          \
        void *on_stack = pointers[40] = pointers[2] = board_unmapped;                              \
        STAY();                                                                                    \
        __asm__ volatile(code                                                                      \
                         :                                                                         \
                         : "b"(pointers), "c"(2UL), "r"(r12),                                      \
                           "r"(r9), [stack] "m"(on_stack), [global] "m"(pointers[2])               \
                         : "memory");                                                              \
        read();                                                                                    \
        STAY();                                                                                    \
    }

CALLS(call_high_register, "call *%%r9")
CALLS(call_short_offset, "call *16(%%rbx)")
CALLS(call_long_offset, "call *320(%%r12)")
CALLS(call_indexed, "call *(%%rbx, %%rcx, 8)")
CALLS(call_stack, "call *%[stack]")
CALLS(call_global, "call *%[global]")
