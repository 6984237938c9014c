/* Steps over the registers that a Cortex-M stacks when it takes an exception. From the bottom:
 *
 *     a signature, a spare word, r4-r11      only on Armv8-M, leaving secure code
 *     r0-r3, r12, lr, pc, xPSR
 *     s0-s15, FPSCR, a spare word            if floating point was live, stacked lazily or not
 *     s16-s31                                as well, for secure code that asks for it
 *     a word of padding                      if sp was not 8-byte aligned */
#include "../../core/arch.h"

#if UNSPOOL_CORTEX_M
#include "../../core/trace.h"
#include "../../core/walk.h"
#include "cortex_m.h"

enum {
    CALLEE_BYTES = 40,
    BASIC_BYTES = 32,
    FLOAT_BYTES = 72,
    SECURE_FLOAT_BYTES = 64,
    LR_AT = 20,
    PC_AT = 24,
    XPSR_AT = 28,
    XPSR_PADDED = 1 << 9,
    FPCCR_TREAT_AS_SECURE = 1 << 26,
    FIRST_SCRATCH_COLUMN = 11
};

#define HAS_SECURITY (UNSPOOL_CORTEX_M >= 8)
#define INTEGRITY_SIGNATURE 0xfefa125bU

UNSPOOL_INLINE unspool_word find_stacked(const struct unspool_frame *frame, unspool_word code)
{
    bool secure_handler = code & UNSPOOL_EXC_RETURN_SECURE_HANDLER;
    if (HAS_SECURITY && secure_handler && !(code & UNSPOOL_EXC_RETURN_SECURE_STACK))
        return unspool_cortex_m_special(code & UNSPOOL_EXC_RETURN_THREAD_MODE
                                            ? UNSPOOL_NONSECURE_THREAD_SP
                                            : UNSPOOL_NONSECURE_MSP);
    if (code & UNSPOOL_EXC_RETURN_PROCESS_STACK)
        return unspool_cortex_m_special(UNSPOOL_PSP);
    return frame->reg[UNSPOOL_SP];
}

static bool unstack_callee_registers(struct unspool_frame *frame, unspool_word at)
{
    if (!unspool_stack_holds(at, CALLEE_BYTES) || (unspool_load32(at) | 1) != INTEGRITY_SIGNATURE)
        return false;
    for (unsigned number = 4; number <= 11; number++) {
        unsigned column = unspool_arch_column(number);
        if (column < frame->columns)
            frame->reg[column] = unspool_load32(at + 4 * number - 8);
    }
    return true;
}

UNSPOOL_INLINE enum unspool_stop unstack(struct unspool_frame *frame, bool is_short)
{
    unspool_word code = frame->reg[UNSPOOL_PC];
    bool secure_stack = code & UNSPOOL_EXC_RETURN_SECURE_STACK;
    /* Secure firmware starts the other by calling its reset handler. */
    if (HAS_SECURITY && unspool_arch_code_address(code) == UNSPOOL_FNC_RETURN)
        return unspool_arch_is_initial_sp(frame->reg[UNSPOOL_SP]) ? UNSPOOL_PLANTED
                                                                  : UNSPOOL_SECURE_STATE;
    if (HAS_SECURITY && secure_stack && !(code & UNSPOOL_EXC_RETURN_SECURE_HANDLER))
        return UNSPOOL_SECURE_STATE;
    /* A thread has no exception under it, so a walk changes stacks once. */
    unspool_word at = find_stacked(frame, code);
    if (at != frame->reg[UNSPOOL_SP]) {
        if (frame->changed_stack)
            return UNSPOOL_STACK_ORDER;
        frame->changed_stack = true;
    }
    if (HAS_SECURITY && !(code & UNSPOOL_EXC_RETURN_NO_CALLEE_REGISTERS)) {
        if (!unstack_callee_registers(frame, at))
            return UNSPOOL_BAD_STACK;
        at += CALLEE_BYTES;
    }
    if (!unspool_stack_holds(at, BASIC_BYTES))
        return UNSPOOL_BAD_STACK;

    unspool_word sp = at + BASIC_BYTES + (unspool_load32(at + XPSR_AT) & XPSR_PADDED ? 4 : 0);
    if (!(code & UNSPOOL_EXC_RETURN_NO_FLOATS)) {
        sp += FLOAT_BYTES;
        if (HAS_SECURITY && secure_stack &&
            (unspool_cortex_m_special(UNSPOOL_FPCCR) & FPCCR_TREAT_AS_SECURE))
            sp += SECURE_FLOAT_BYTES;
    }

    for (unsigned column = FIRST_SCRATCH_COLUMN; !is_short && column < frame->columns; column++)
        frame->reg[column] = unspool_load32(at + 4 * (column - FIRST_SCRATCH_COLUMN));
    frame->reg[UNSPOOL_LR] = unspool_load32(at + LR_AT);
    frame->reg[UNSPOOL_PC] = unspool_load32(at + PC_AT) | 1;
    frame->reg[UNSPOOL_SP] = sp;
    frame->known |= is_short ? UNSPOOL_BIT(UNSPOOL_LR) : ~UNSPOOL_PRESERVED;
    frame->interrupted = true;
    return UNSPOOL_OK;
}

enum unspool_stop unspool_arch_leave_exception(struct unspool_frame *frame)
{
    return unstack(frame, false);
}

enum unspool_stop unspool_arch_trace_exception(struct unspool_trace *trace)
{
    struct unspool_frame *frame = &trace->frame;
    enum unspool_stop stop = unstack(frame, true);
    if (HAS_SECURITY && stop == UNSPOOL_PLANTED) {
        frame->reg[UNSPOOL_PC] = UNSPOOL_WORD_MAX;
        return UNSPOOL_OK;
    }
    return stop;
}

bool unspool_arch_is_initial_sp(unspool_word sp)
{
    return sp != 0 && sp == unspool_cortex_m_special(UNSPOOL_INITIAL_SP);
}
#endif
