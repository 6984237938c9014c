/* Reports an x86_64 exception, with its error code and CR2 in plain words. */
#include "../../core/arch.h"

#if UNSPOOL_X86_64 && !defined(UNSPOOL_SNAPSHOT)
#include "../../core/report.h"
#include "../../include/unspool_x86_64.h"

enum vector {
    DOUBLE_FAULT = 8,
    INVALID_TSS = 10,
    GENERAL_PROTECTION = 13,
    PAGE_FAULT = 14,
    FIRST_INTERRUPT = 32
};

enum {
    PAGE_PRESENT = 1,
    PAGE_WRITE = 2,
    PAGE_RESERVED_BIT = 8,
    PAGE_FETCH = 16,
    SELECTOR_IN_IDT = 2,
    PUSH_REACH = 128 /* around rsp: a push, the red zone, or a new frame's first store */
};

static const char causes[] = "division by zero or overflow\0"
                             "debug trap\0"
                             "non-maskable interrupt\0"
                             "breakpoint\0"
                             "integer overflow\0"
                             "bound exceeded\0"
                             "undefined instruction\0"
                             "FPU is off\0"
                             "double fault\0"
                             "-\0"
                             "invalid TSS\0"
                             "segment not present\0"
                             "bad stack address\0"
                             "general protection fault\0"
                             "page fault\0"
                             "-\0"
                             "x87 floating-point exception\0"
                             "misaligned access\0"
                             "machine check\0"
                             "SIMD floating-point exception\0"
                             "virtualization exception\0"
                             "control-flow protection fault\0";

static void print_page_fault(struct unspool_line *line,
                             const struct unspool_x86_64_context *context, unspool_word cr2)
{
    unspool_word error = context->error;
    /* Only where no-execute pages are enabled does the error code tell a fetch from a read. */
    const char *access = error & PAGE_WRITE                          ? "writing"
                         : error & PAGE_FETCH || cr2 == context->rip ? "executing"
                                                                     : "reading";
    const char *memory = error & PAGE_RESERVED_BIT ? "memory with a damaged page table"
                         : error & PAGE_PRESENT    ? "protected memory"
                                                   : "unmapped memory";
    unspool_line_print(line, " %s %s at %a", access, memory, cr2);
}

static void print_cause(struct unspool_line *line, const struct unspool_x86_64_context *context,
                        unspool_word cr2)
{
    unsigned vector = (unsigned)context->vector;
    if (vector == UNSPOOL_X86_64_UNKNOWN_VECTOR) {
        unspool_line_print(line, "exception");
        return;
    }
    unspool_line_print(line, "exception %u", vector);
    const char *text =
        vector >= FIRST_INTERRUPT ? "unexpected interrupt" : unspool_nth_text(causes, vector);
    if (*text > '-')
        unspool_line_print(line, ": %s", text);

    if (vector == PAGE_FAULT)
        print_page_fault(line, context, cr2);
    /* A page fault that could not be delivered has left its address too. */
    bool near_stack = context->rsp - cr2 + PUSH_REACH <= 2 * PUSH_REACH;
    if ((vector == DOUBLE_FAULT || vector == PAGE_FAULT) && near_stack)
        unspool_line_print(line, ": stack overflow");
    if (vector >= INVALID_TSS && vector <= GENERAL_PROTECTION && context->error != 0) {
        if (context->error & SELECTOR_IN_IDT)
            unspool_line_print(line, ", in the gate of vector %u", (unsigned)context->error >> 3);
        else
            unspool_line_print(line, ", with selector 0x%4", (uint32_t)context->error & 0xfffc);
    } else if (vector == GENERAL_PROTECTION) {
        unspool_line_print(line, " (non-canonical address, misaligned operand or privilege)");
    }
}

UNSPOOL_FROM_ASSEMBLY void unspool_x86_64_fault(const struct unspool_x86_64_context *context)
{
    unspool_word cr2;
    __asm__ volatile("mov %%cr2, %0" : "=r"(cr2));
    /* In the order of their DWARF numbers. */
    const unspool_word values[] = {context->rax, context->rdx,    context->rcx,   context->rbx,
                                   context->rsi, context->rdi,    context->rbp,   context->rsp,
                                   context->r8,  context->r9,     context->r10,   context->r11,
                                   context->r12, context->r13,    context->r14,   context->r15,
                                   context->rip, context->rflags, context->error, cr2};

    struct unspool_frame frame;
    unspool_frame_at_exception(&frame);
    frame.reg[UNSPOOL_LR] = UNSPOOL_POISON;
    for (unsigned number = 0; number < UNSPOOL_X86_64_REGISTERS; number++)
        frame.reg[unspool_arch_column(number)] = values[number];

    struct unspool_line line;
    unspool_panic_open(&line);
    print_cause(&line, context, cr2);
    unspool_report_end_headline(&line);
    unspool_report_registers(
        &line, "rax rdx rcx rbx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15 rip rfl err cr2",
        values, sizeof values / sizeof *values);
    unspool_report_trace(&line, &frame, UNSPOOL_OK);
    unspool_panic_halt();
}
#endif
