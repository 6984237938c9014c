/* Reports a Cortex-A or Cortex-R exception, with the fault status registers in plain words. */
#include "../../core/arch.h"

#if UNSPOOL_CORTEX_AR && !defined(UNSPOOL_SNAPSHOT)
#include "../../core/memory.h"
#include "../../core/report.h"
#include "aborts.h"
#include "arm32_report.h"
#include "cortex_ar.h"

enum {
    DFSR_WRITE = 1 << 11,
    STACK_REACH = 256 /* further than one push moves sp */
};

static const char exception_names[] = "reset\0undefined instruction\0supervisor call\0"
                                      "prefetch abort\0data abort\0hypervisor trap\0IRQ\0FIQ\0";

/* By the low four bits of the mode. */
static const char mode_names[] = "User\0FIQ\0IRQ\0Supervisor\0?\0?\0Monitor\0Abort\0"
                                 "?\0?\0Hyp\0Undefined\0?\0?\0?\0System\0";

static void print_abort(struct unspool_line *line, const struct unspool_arm_context *context,
                        uint32_t fsr, unspool_word address)
{
    unsigned status = unspool_arm_abort_status(fsr);
    const char *access = "fetching";
    if (status == UNSPOOL_ABORT_LATE_EXTERNAL || status == UNSPOOL_ABORT_LATE_PARITY) {
        unspool_line_print(line, ": %s from an earlier access", unspool_abort_text(status));
        return;
    }
    if (context->exception == UNSPOOL_ARM_DATA_ABORT) {
        access = fsr & DFSR_WRITE ? "writing" : "reading";
        if ((fsr & DFSR_WRITE) && status <= UNSPOOL_ABORT_EXTERNAL &&
            address - context->sp + STACK_REACH < 2 * STACK_REACH)
            unspool_line_print(line, ": stack overflow");
    }
    unspool_line_print(line, ": %s", unspool_abort_text(status));
    if (status != UNSPOOL_ABORT_DEBUG)
        unspool_line_print(line, " %s %a", access, address);
}

/* An exception overwrites lr of the mode that it enters. */
static bool lost_lr(const struct unspool_arm_context *context)
{
    static const uint8_t entered[] = {[UNSPOOL_ARM_UNDEFINED] = UNSPOOL_MODE_UNDEFINED,
                                      [UNSPOOL_ARM_SVC] = UNSPOOL_MODE_SVC,
                                      [UNSPOOL_ARM_PREFETCH_ABORT] = UNSPOOL_MODE_ABORT,
                                      [UNSPOOL_ARM_DATA_ABORT] = UNSPOOL_MODE_ABORT,
                                      [UNSPOOL_ARM_IRQ] = UNSPOOL_MODE_IRQ,
                                      [UNSPOOL_ARM_FIQ] = UNSPOOL_MODE_FIQ};
    return entered[context->exception % sizeof entered] == (context->cpsr & UNSPOOL_MODE_MASK);
}

UNSPOOL_FROM_ASSEMBLY void unspool_arm_fault(const struct unspool_arm_context *context)
{
    bool is_data = context->exception == UNSPOOL_ARM_DATA_ABORT;
    bool is_abort = is_data || context->exception == UNSPOOL_ARM_PREFETCH_ABORT;
    unspool_word system[] = {context->cpsr, is_data ? UNSPOOL_DFSR() : UNSPOOL_IFSR(),
                             is_data ? UNSPOOL_DFAR() : UNSPOOL_IFAR()};

    struct unspool_frame frame;
    unspool_frame_at_exception(&frame);
    for (unsigned number = 0; number < UNSPOOL_ARM_REGISTERS; number++)
        frame.reg[unspool_arch_column(number)] = unspool_load32((unspool_word)context + 4 * number);
    if (context->exception == UNSPOOL_ARM_SVC)
        frame.reg[UNSPOOL_PC] -= context->pc & 1 ? 2 : 4;
    if (lost_lr(context)) {
        frame.known &= ~UNSPOOL_BIT(UNSPOOL_LR);
        frame.reg[UNSPOOL_LR] = UNSPOOL_POISON;
    }

    struct unspool_line line;
    unspool_panic_open(&line);
    unspool_line_print(&line, "%s", unspool_nth_text(exception_names, context->exception));
    if (is_abort)
        print_abort(&line, context, system[1], system[2]);
    unspool_line_print(&line, ", in %s mode", unspool_nth_text(mode_names, context->cpsr % 16));
    unspool_report_end_headline(&line);
    unspool_arm_report_registers(&line, &frame);
    unspool_report_registers(&line, is_data ? "cpsr dfsr dfar" : "cpsr ifsr ifar", system,
                             is_abort ? 3 : 1);
    unspool_report_trace(&line, &frame, UNSPOOL_OK);
    unspool_panic_halt();
}
#endif
