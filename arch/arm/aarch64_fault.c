/* Reports an AArch64 exception, with ESR and FAR in plain words. */
#include "../../core/arch.h"

#if UNSPOOL_AARCH64 && !defined(UNSPOOL_SNAPSHOT)
#include "../../core/report.h"
#include "../../include/unspool_aarch64.h"
#include "aborts.h"

_Static_assert(sizeof(struct unspool_aarch64_context) == 8 * UNSPOOL_AARCH64_CONTEXT_WORDS,
               "assembly relies on it");

enum exception_class {
    SYSTEM_CALL = 0x15,
    INSTRUCTION_ABORT_BELOW = 0x20,
    INSTRUCTION_ABORT = 0x21,
    PC_ALIGNMENT = 0x22,
    DATA_ABORT_BELOW = 0x24,
    DATA_ABORT = 0x25,
    BRK = 0x3c
};

enum {
    ESR_WRITE = 1 << 6,
    ESR_CACHE_MAINTENANCE = 1 << 8,
    ESR_NO_ADDRESS = 1 << 10,
    STACK_REACH = 512 /* as far as one push moves sp */
};

static const char *class_text(unsigned class)
{
    /* Each text follows a byte that holds its class plus one. */
    static const char texts[] = "\001undefined instruction\0"
                                "\002WFI or WFE is trapped\0"
                                "\010FPU is off\0"
                                "\016branch to an instruction that is no BTI target\0"
                                "\017illegal exception return\0"
                                "\026system call\0"
                                "\031system register is trapped\0"
                                "\032SVE is off\0"
                                "\035pointer failed authentication\0"
                                "\043jump to a misaligned address\0"
                                "\047sp is misaligned\0"
                                "\055floating-point exception\0"
                                "\060SError: bus or hardware error from an earlier access\0"
                                "\061breakpoint\0\062breakpoint\0"
                                "\063single step\0\064single step\0"
                                "\065watchpoint\0\066watchpoint\0"
                                "\075breakpoint\0";
    const char *text = texts;
    while (*text && (unsigned)*text != class + 1)
        text = unspool_nth_text(text, 1);
    return *text ? text + 1 : NULL;
}

/* Before Armv8.6, a failed check only spoils the address, and the return to it then faults. */
static bool failed_authentication(const struct unspool_aarch64_context *context, unsigned class)
{
    unspool_word target = context->x[30];
    unspool_word address = unspool_arch_code_address(target);
    /* RETAA leaves x30 signed, so only the addresses agree. */
    return class >= INSTRUCTION_ABORT_BELOW && class <= PC_ALIGNMENT && context->pc != address &&
           unspool_arch_code_address(context->pc) == address;
}

static void print_abort(struct unspool_line *line, const struct unspool_aarch64_context *context,
                        bool is_data)
{
    const char *access = "fetching";
    unspool_line_print(line, "%s abort: ", is_data ? "data" : "instruction");
    if (is_data) {
        access = context->esr & ESR_WRITE ? "writing" : "reading";
        if (context->esr & ESR_CACHE_MAINTENANCE)
            access = "maintaining the cache at";
        else if ((context->esr & ESR_WRITE) &&
                 (context->esr & UNSPOOL_ABORT_STATUS_MASK) <= UNSPOOL_ABORT_EXTERNAL &&
                 context->far - context->sp + STACK_REACH < 2 * STACK_REACH)
            unspool_line_print(line, "stack overflow: ");
    }
    unspool_line_print(line, "%s %s", unspool_abort_text(context->esr & UNSPOOL_ABORT_STATUS_MASK),
                       access);
    if (!(context->esr & ESR_NO_ADDRESS))
        unspool_line_print(line, " %a", context->far);
}

static void print_cause(struct unspool_line *line, const struct unspool_aarch64_context *context,
                        unsigned class)
{
    if ((class | 1) == INSTRUCTION_ABORT || (class | 1) == DATA_ABORT)
        print_abort(line, context, class >= DATA_ABORT_BELOW);
    else if (class_text(class))
        unspool_line_print(line, "%s", class_text(class));
    else
        unspool_line_print(line, "exception class 0x%2", class);
    if (class == SYSTEM_CALL || class == BRK)
        unspool_line_print(line, " %u", (unsigned)(context->esr & 0xffff));
    else if (class == PC_ALIGNMENT)
        unspool_line_print(line, ", %a", context->pc);
}

UNSPOOL_FROM_ASSEMBLY void unspool_aarch64_fault(const struct unspool_aarch64_context *context)
{
    const unspool_word *values = (const unspool_word *)context;
    unsigned class = context->esr >> 26 & 0x3f;
    struct unspool_frame frame;
    unspool_frame_at_exception(&frame);
    for (unsigned number = 0; number < UNSPOOL_AARCH64_REGISTERS; number++)
        frame.reg[unspool_arch_column(number)] = values[number];
    if (class == SYSTEM_CALL)
        frame.reg[UNSPOOL_PC] -= 4;

    struct unspool_line line;
    enum unspool_stop stop = UNSPOOL_OK;
    unspool_panic_open(&line);
    if (failed_authentication(context, class)) {
        unspool_line_print(&line, "return address failed authentication");
        stop = UNSPOOL_NOT_A_CALL;
    } else {
        print_cause(&line, context, class);
    }
    unspool_report_end_headline(&line);
    unspool_report_registers(&line,
                             "x0 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10 x11 x12 x13 x14 x15 x16 x17 x18 "
                             "x19 x20 x21 x22 x23 x24 x25 x26 x27 x28 x29 x30 sp pc spsr esr far",
                             values, UNSPOOL_AARCH64_CONTEXT_WORDS);
    unspool_report_trace(&line, &frame, stop);
    unspool_panic_halt();
}
#endif
