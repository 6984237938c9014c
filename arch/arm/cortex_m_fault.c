/* Reports a Cortex-M fault, with the fault status registers in plain words. */
#include "../../core/arch.h"

#if UNSPOOL_CORTEX_M && !defined(UNSPOOL_SNAPSHOT)
#include "arm32_report.h"
#include "cortex_m.h"

/* Armv6-M and Armv8-M Baseline do not say why they fault. */
#define HAS_FAULT_STATUS (__ARM_ARCH_ISA_THUMB >= 2)

#define CFSR 0xe000ed28U
#define HFSR 0xe000ed2cU
#define MMFAR 0xe000ed34U
#define BFAR 0xe000ed38U
#define SFSR 0xe000ede4U
#define SFAR 0xe000ede8U

enum {
    MMFAR_VALID = 1 << 7,
    BFAR_VALID = 1 << 15,
    SFAR_VALID = 1 << 6,
    DATA_ACCESS_BITS = 1 << 1 | 1 << 9,
    /* Stacking or unstacking failed, or EXC_RETURN is illegal and so describes no frame. */
    STACKING_BITS = 3 << 3 | 3 << 11 | 1 << 18,
    STACK_LIMIT_BIT = 1 << 20,
    SECURE_ACCESS_BIT = 1 << 3,
    NAMED_EXCEPTIONS = 8
};

/* In these lists, each text follows a byte that holds its number plus one. */
static const char exception_names[] = "\003NMI\0\004HardFault\0"
#if HAS_FAULT_STATUS
                                      "\005MemManage\0\006BusFault\0\007UsageFault\0"
#endif
#if UNSPOOL_CORTEX_M >= 8
                                      "\010SecureFault\0"
#endif
    ;

static const char configurable_causes[] = "\001executing protected memory\0"
                                          "\002protection fault\0"
                                          "\004protection fault while unstacking\0"
                                          "\005stack overflow: protection fault while stacking\0"
                                          "\006protection fault saving floating point\0"
                                          "\011bus error fetching code\0"
                                          "\012bus error\0"
                                          "\013bus error from an earlier write\0"
                                          "\014bus error while unstacking\0"
                                          "\015stack overflow: bus error while stacking\0"
                                          "\016bus error saving floating point\0"
                                          "\021undefined instruction\0"
                                          "\022jump without the Thumb bit\0"
                                          "\023bad exception return\0"
                                          "\024FPU or coprocessor is off\0"
#if UNSPOOL_CORTEX_M >= 8
                                          "\025stack overflow: sp passed its limit\0"
#endif
                                          "\031unaligned access\0"
                                          "\032division by zero\0";

static const char hard_causes[] = "\002bus error reading a vector\0\040breakpoint\0";

static const char secure_causes[] = "\001bad entry to secure code\0"
                                    "\002bad integrity signature\0"
                                    "\003bad exception return\0"
                                    "\004non-secure access to secure memory\0"
                                    "\005bad branch to non-secure code\0"
                                    "\006security violation saving floating point\0"
                                    "\010error in lazy floating-point state\0";

/* Prints the texts whose bits are set, and returns the separator for what follows. */
static const char *print_causes(struct unspool_line *line, const char *separator, const char *list,
                                uint32_t bits)
{
    while (*list) {
        if (bits >> (*list++ - 1) & 1) {
            unspool_line_print(line, "%s%s", separator, list);
            separator = "; ";
        }
        while (*list++)
            continue;
    }
    return separator;
}

/* The status registers do not tell a load from a store, but every Thumb encoding does. */
static bool is_load(unspool_word pc)
{
    unsigned first = unspool_load16(unspool_arch_code_address(pc));
    if (first >= 0xe800)
        return first & 0x10;
    return first >> 12 == 5 ? first >= 0x5600 : first & 0x800;
}

static void print_status(struct unspool_line *line, const struct unspool_frame *frame,
                         uint32_t status)
{
    const char *separator = print_causes(line, ": ", configurable_causes, status);
    if (status & (MMFAR_VALID | BFAR_VALID)) {
        const char *access = "at";
        if (frame->interrupted && (status & DATA_ACCESS_BITS))
            access = is_load(frame->reg[UNSPOOL_PC]) ? "reading" : "writing";
        unspool_line_print(line, " %s %a", access,
                           unspool_system_register(status & MMFAR_VALID ? MMFAR : BFAR));
    }
    separator = print_causes(line, separator, hard_causes, unspool_system_register(HFSR));
    if (UNSPOOL_CORTEX_M >= 8) {
        uint32_t secure_status = unspool_system_register(SFSR);
        print_causes(line, separator, secure_causes, secure_status);
        if (secure_status & SFAR_VALID)
            unspool_line_print(line, " at %a", unspool_system_register(SFAR));
    }
}

/* Whether the exception's registers reached the stack. `msp_limit` is MSPLIM as the fault found it.
 */
static bool stacking_failed(uint32_t status, const struct unspool_frame *handler,
                            unspool_word msp_limit)
{
#if UNSPOOL_CORTEX_M >= 8 && HAS_FAULT_STATUS
    /* Stacking that would pass the limit leaves sp at the limit, and stores nothing for certain. */
    bool on_process_stack = handler->reg[UNSPOOL_PC] & UNSPOOL_EXC_RETURN_PROCESS_STACK;
    if ((status & STACK_LIMIT_BIT) && (on_process_stack ? UNSPOOL_MRS(psp) == UNSPOOL_MRS(psplim)
                                                        : handler->reg[UNSPOOL_SP] == msp_limit))
        return true;
#else
    (void)handler, (void)msp_limit;
#endif
    return status & STACKING_BITS;
}

/* `frame` is the handler's caller: its pc is the EXC_RETURN value. */
UNSPOOL_FROM_ASSEMBLY void unspool_fault_from(unspool_word msp_limit, unspool_word unused1,
                                              unspool_word unused2, struct unspool_frame *frame)
{
    (void)unused1, (void)unused2;
    struct unspool_line line;
    uint32_t status = HAS_FAULT_STATUS ? unspool_system_register(CFSR) : 0;
    unspool_word exception = UNSPOOL_MRS(ipsr);
    unspool_word system[] = {frame->reg[UNSPOOL_PC], frame->reg[UNSPOOL_SP], UNSPOOL_MRS(psp),
                             status};

    unspool_frame_at_call(frame, UNSPOOL_COLUMNS);
    enum unspool_stop stop = UNSPOOL_OK;
    if (stacking_failed(status, frame, msp_limit))
        stop = UNSPOOL_STACKING_FAILED;
    else if (unspool_arch_is_exception_return(frame->reg[UNSPOOL_PC]))
        stop = unspool_arch_leave_exception(frame);

    unspool_panic_open(&line);
    if (exception >= NAMED_EXCEPTIONS ||
        !*print_causes(&line, "", exception_names, 1U << exception))
        unspool_line_print(&line, "exception %u", (unsigned)exception);
    if (HAS_FAULT_STATUS)
        print_status(&line, frame, status);
    else if (stop == UNSPOOL_BAD_STACK)
        unspool_line_print(&line, ": stack overflow, or sp outside UNSPOOL_RAM");
    unspool_report_end_headline(&line);

    if (frame->interrupted)
        unspool_arm_report_registers(&line, frame);
    unspool_report_registers(&line, "exc msp psp cfsr", system, HAS_FAULT_STATUS ? 4 : 3);
    unspool_report_trace(&line, frame, stop);
    unspool_panic_halt();
}
#endif
