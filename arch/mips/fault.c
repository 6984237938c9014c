/* Reports a MIPS exception, with Cause and BadVAddr in plain words. */
#include "../../core/arch.h"

#if UNSPOOL_MIPS && !defined(UNSPOOL_SNAPSHOT)
#include "../../core/memory.h"
#include "../../core/report.h"
#include "../../include/unspool_mips.h"

_Static_assert(sizeof(struct unspool_mips_context) == UNSPOOL_MIPS_CONTEXT_WORDS * UNSPOOL_WORD,
               "assembly relies on it");

#define CAUSE_DELAY_SLOT 0x80000000U

enum exception_code {
    TLB_MODIFIED = 1,
    TLB_LOAD = 2,
    ADDRESS_LOAD = 4,
    ADDRESS_STORE = 5,
    BREAKPOINT = 9,
    TRAP = 13,
    TLB_READ_INHIBIT = 19,
    TLB_EXECUTE_INHIBIT = 20
};

enum {
    DIVIDE_BY_ZERO = 7 /* the code that compilers put in a break or a trap */
};

static const char causes[] = "interrupt\0"
                             "writing read-only memory at\0"
                             "no mapping reading\0"
                             "no mapping writing\0"
                             "misaligned or privileged address reading\0"
                             "misaligned or privileged address writing\0"
                             "bus error fetching code\0"
                             "bus error in a load or store\0"
                             "system call\0"
                             "breakpoint\0"
                             "undefined instruction\0"
                             "FPU or coprocessor is off\0"
                             "integer overflow\0"
                             "trap\0"
                             "virtual coherency error\0"
                             "floating-point exception\0"
                             "-\0-\0"
                             "coprocessor 2 exception\0"
                             "reading protected memory at\0"
                             "executing protected memory at\0"
                             "-\0-\0"
                             "watchpoint\0"
                             "machine check\0"
                             "-\0"
                             "DSP is off\0"
                             "-\0-\0-\0"
                             "cache error\0";

static bool is_division_by_zero(unsigned code, unspool_word pc)
{
    if ((code != BREAKPOINT && code != TRAP) || pc % 4 != 0)
        return false;
    uint32_t instruction = unspool_load32(pc);
    return instruction >> 26 == 0 &&
           (instruction >> (code == TRAP ? 6 : 16) & 0x3ff) == DIVIDE_BY_ZERO;
}

static void print_cause(struct unspool_line *line, const struct unspool_mips_context *context,
                        unspool_word pc)
{
    unsigned code = context->cause >> 2 & 31;
    const char *text = unspool_nth_text(causes, code);
    if (is_division_by_zero(code, pc))
        text = "division by zero";
    else if ((code == TLB_LOAD || code == ADDRESS_LOAD) &&
             context->badvaddr == unspool_arch_code_address(pc))
        text = "jump to a bad address,";
    unspool_line_print(line, "exception %u", code);
    if (*text > '-')
        unspool_line_print(line, ": %s", text);
    if ((code >= TLB_MODIFIED && code <= ADDRESS_STORE) || code == TLB_READ_INHIBIT ||
        code == TLB_EXECUTE_INHIBIT)
        unspool_line_print(line, " %a", context->badvaddr);
    if (context->cause & CAUSE_DELAY_SLOT)
        unspool_line_print(line, ", in the delay slot of the branch at %a", context->epc);
}

UNSPOOL_FROM_ASSEMBLY void unspool_mips_fault(const struct unspool_mips_context *context)
{
    struct unspool_frame frame;
    unspool_frame_at_exception(&frame);
    for (unsigned number = 0; number < UNSPOOL_MIPS_REGISTERS; number++) {
        if (unspool_arch_column(number) != UNSPOOL_NO_COLUMN)
            frame.reg[unspool_arch_column(number)] = context->gpr[number];
    }
    frame.reg[UNSPOOL_PC] = context->epc + (context->cause & CAUSE_DELAY_SLOT ? 4 : 0);

    struct unspool_line line;
    unspool_panic_open(&line);
    print_cause(&line, context, frame.reg[UNSPOOL_PC]);
    unspool_report_end_headline(&line);
    unspool_report_registers(
        &line, "at v0 v1 a0 a1 a2 a3 t0 t1 t2 t3 t4 t5 t6 t7 s0 s1 s2 s3 s4 s5 s6 s7 t8",
        &context->gpr[1], 24);
    const unspool_word rest[] = {context->gpr[25], context->gpr[28], context->gpr[29],
                                 context->gpr[30], context->gpr[31], context->epc,
                                 context->status,  context->cause};
    unspool_report_registers(&line, "t9 gp sp fp ra epc sr cause", rest, 8);
    unspool_report_trace(&line, &frame, UNSPOOL_OK);
    unspool_panic_halt();
}
#endif
