/* Reports an IA-64 interruption, with its vector and status in plain words. */
#include "../../core/arch.h"

#if UNSPOOL_IA64 && !defined(UNSPOOL_SNAPSHOT)
#include "../../core/report.h"
#include "../../include/unspool_ia64.h"
#include "registers.h"

#define IS_AT(field, word) (offsetof(struct unspool_ia64_context, field) == UNSPOOL_WORD * (word))
_Static_assert(IS_AT(pr, UNSPOOL_IA64_AT_PR) && IS_AT(nat, UNSPOOL_IA64_AT_NAT) &&
                   IS_AT(bsp, UNSPOOL_IA64_AT_BSP) && IS_AT(f2_31, UNSPOOL_IA64_AT_F2) &&
                   sizeof(struct unspool_ia64_context) == UNSPOOL_WORD * UNSPOOL_IA64_CONTEXT_WORDS,
               "assembly relies on it");

void unspool_ia64_save_short(struct unspool_frame *frame, unspool_word rp, unspool_word psp,
                             unspool_word pfs, unspool_word bsp);

enum vector {
    BREAK = 0x2c00,
    FIRST_SHORT_VECTOR = 0x5000,
    GENERAL_EXCEPTION = 0x5400,
    DEBUG = 0x5900,
    UNSUPPORTED_REFERENCE = 0x5b00,
    LOWER_PRIVILEGE = 0x5e00
};

enum {
    ISR_EXECUTE = 32,
    ISR_WRITE,
    ISR_READ,
    ISR_REGISTER_STACK = 37,
    RESERVED_FIELD = 3,          /* a kind of general exception */
    UNIMPLEMENTED_TARGET = 0x10, /* in the code of a lower-privilege trap */
    DIVIDE_BY_ZERO = 1           /* the immediate of a break */
};

static const char vectors[] = "VHPT translation\0instruction TLB miss\0data TLB miss\0"
                              "instruction TLB miss\0data TLB miss\0nested TLB miss\0"
                              "instruction key miss\0data key miss\0dirty bit\0"
                              "instruction access bit\0data access bit\0break\0"
                              "external interrupt\0-\0-\0-\0-\0-\0-\0-\0"
                              "page not present\0key permission\0instruction access rights\0"
                              "data access rights\0general exception\0"
                              "floating-point registers are off\0NaT consumed\0speculation\0-\0"
                              "debug\0misaligned address\0unsupported reference\0"
                              "floating-point fault\0floating-point trap\0"
                              "lower-privilege transfer\0taken branch\0single step\0";

static const char general_exceptions[] = "illegal operation\0privileged operation\0"
                                         "privileged register\0reserved register or field\0";

static const char *cause_text(const struct unspool_ia64_context *context, bool is_access)
{
    unspool_word vector = context->vector;
    unsigned kind = context->isr >> 4 & 15;
    if (vector == GENERAL_EXCEPTION && kind <= RESERVED_FIELD)
        return is_access && kind == RESERVED_FIELD ? "unimplemented address"
                                                   : unspool_nth_text(general_exceptions, kind);
    if (vector == LOWER_PRIVILEGE && (context->isr & UNIMPLEMENTED_TARGET))
        return "jump to an unimplemented address";
    if (vector == BREAK && context->iim == DIVIDE_BY_ZERO)
        return "division by zero";
    unspool_word index = vector < FIRST_SHORT_VECTOR
                             ? vector / 0x400
                             : FIRST_SHORT_VECTOR / 0x400 + (vector - FIRST_SHORT_VECTOR) / 0x100;
    return unspool_nth_text(vectors, (unsigned)index);
}

static void print_cause(struct unspool_line *line, const struct unspool_ia64_context *context)
{
    unspool_word vector = context->vector;
    unsigned access = context->isr >> ISR_EXECUTE & 7;
    const char *text = cause_text(context, access != 0);
    unspool_line_print(line, "vector 0x%4", (uint32_t)vector);
    if (*text > '-')
        unspool_line_print(line, ": %s", text);
    if (vector == BREAK && context->iim != DIVIDE_BY_ZERO)
        unspool_line_print(line, " 0x%2", (uint32_t)context->iim);
    if (access != 0)
        unspool_line_print(line, " %s",
                           context->isr >> ISR_WRITE & 1  ? "writing"
                           : context->isr >> ISR_READ & 1 ? "reading"
                                                          : "fetching");
    /* The other vectors leave cr.ifa undefined. */
    if (access != 0 &&
        (vector < GENERAL_EXCEPTION || (vector >= DEBUG && vector <= UNSUPPORTED_REFERENCE)))
        unspool_line_print(line, " %a", context->ifa);
    if (context->isr >> ISR_REGISTER_STACK & 1)
        unspool_line_print(line, ", in the backing store");
}

/* `own_store` is 0 unless the entry has switched to it, from a store with this `top` and `rnat`. */
UNSPOOL_FROM_ASSEMBLY __attribute__((noreturn)) void
unspool_ia64_fault_from(const struct unspool_ia64_context *context, unspool_word own_store,
                        unspool_word top, unspool_word rnat)
{
    struct unspool_frame frame;
    unspool_ia64_save_short(&frame, 0, 0, 0, 0);
    unspool_frame_at_exception(&frame);
    unspool_ia64_enter_context(&frame, (unspool_word)context);
    frame.reg[UNSPOOL_IA64_OWN_STORE] = own_store;
    if (own_store != 0)
        unspool_ia64_add_store(&frame, top, rnat, own_store);

    struct unspool_line line;
    unspool_panic_open(&line);
    print_cause(&line, context);
    unspool_report_end_headline(&line);
    unspool_report_registers(&line,
                             "gp r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 sp tp r14 r15 r16 r17 r18 r19 r20 "
                             "r21 r22 r23 r24 r25 r26 r27 r28 r29 r30 r31 b0 b1 b2 b3 b4 b5 b6 b7 "
                             "pr unat lc fpsr nat pfs ccv rsc iip ipsr ifs bsp isr",
                             (const unspool_word *)(const void *)context + 1,
                             UNSPOOL_IA64_AT_BSP + 1);
    unspool_report_trace(&line, &frame, UNSPOOL_OK);
    unspool_panic_halt();
}

void unspool_ia64_fault(const struct unspool_ia64_context *context)
{
    unspool_ia64_fault_from(context, 0, 0, 0);
}
#endif
