/* Reports a MIPS exception, with Cause and BadVAddr in plain words. */
#include "../../core/arch.h"

#if UNSPOOL_MIPS && !defined(UNSPOOL_SNAPSHOT)
#include "../../core/report.h"
#include "../../include/unspool_mips.h"
#include "instructions.h"

_Static_assert(sizeof(struct unspool_mips_context) == UNSPOOL_MIPS_CONTEXT_WORDS * UNSPOOL_WORD,
               "assembly relies on it");

#define CAUSE_DELAY_SLOT 0x80000000U

#if _MIPS_SIM == _ABIO32
#define TEMPORARIES "t0 t1 t2 t3 t4 t5 t6 t7"
#else
#define TEMPORARIES "a4 a5 a6 a7 t0 t1 t2 t3"
#endif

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

static void print_cause(struct unspool_line *line, const struct unspool_mips_context *context,
                        unspool_word pc)
{
    unsigned code = context->cause >> 2 & 31;
    const char *text = unspool_nth_text(causes, code);
    if ((code == BREAKPOINT || code == TRAP) && unspool_mips_checks_divisor(pc, code == TRAP))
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
        unspool_line_print(line, ", in the delay slot of the branch at %a",
                           unspool_arch_code_address(context->epc));
}

UNSPOOL_FROM_ASSEMBLY void unspool_mips_fault(const struct unspool_mips_context *context)
{
    struct unspool_frame frame;
    unspool_frame_at_exception(&frame);
    for (unsigned number = 0; number < UNSPOOL_MIPS_REGISTERS; number++) {
        if (unspool_arch_column(number) != UNSPOOL_NO_COLUMN)
            frame.reg[unspool_arch_column(number)] = context->gpr[number];
    }
    frame.reg[UNSPOOL_PC] = context->epc;
    if (context->cause & CAUSE_DELAY_SLOT)
        frame.reg[UNSPOOL_PC] += unspool_mips_branch_size(context->epc);

    struct unspool_line line;
    unspool_panic_open(&line);
    print_cause(&line, context, frame.reg[UNSPOOL_PC]);
    unspool_report_end_headline(&line);
    unspool_report_registers(&line,
                             "at v0 v1 a0 a1 a2 a3 " TEMPORARIES " s0 s1 s2 s3 s4 s5 s6 s7 t8",
                             &context->gpr[1], 24);
    const unspool_word rest[] = {context->gpr[25], context->gpr[28], context->gpr[29],
                                 context->gpr[30], context->gpr[31], context->epc,
                                 context->status,  context->cause};
    unspool_report_registers(&line, "t9 gp sp fp ra epc sr cause", rest, 8);
    unspool_report_trace(&line, &frame, UNSPOOL_OK);
    unspool_panic_halt();
}
#endif
