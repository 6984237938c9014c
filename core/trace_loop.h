/* The loop of a backtrace. Each table format includes it, so that its lookup is compiled into the
 * loop, and defines `struct source` and the functions declared here. */
#ifndef UNSPOOL_TRACE_LOOP_H
#define UNSPOOL_TRACE_LOOP_H

#include "step.h"
#include "trace.h"
#include "walk.h"

struct source;

/* Makes ready to look up `address`, and others near it. */
UNSPOOL_INLINE enum unspool_stop aim_source(struct source *source, unspool_word address);

/* The step of the frame at `pc`, whose lookup address is `address`; or AIM_AGAIN. */
#define AIM_AGAIN ((enum unspool_stop)30)
UNSPOOL_INLINE unspool_step find_step(struct source *source, unspool_word address, unspool_word pc);

/* Moves `frame` to its caller where find_step() asks for the whole rule. */
UNSPOOL_INLINE enum unspool_stop follow_rule(struct source *source, struct unspool_frame *frame);

/* Whether the firmware holds unspool_trace_fully(). */
UNSPOOL_INLINE bool can_trace_fully(void);

/* Whether the full walk should check a trace that is about to be returned. */
UNSPOOL_INLINE bool is_doubtful(enum unspool_stop stop, const struct unspool_frame *frame,
                                unspool_word last);

UNSPOOL_INLINE bool is_interrupted(unspool_word address, unspool_word pc)
{
    return address == unspool_arch_code_address(pc);
}

/* The highest CFA on the stack that holds `sp`. Under a task's top it is one less, so that a
 * single comparison finds both the end and an overrun. */
UNSPOOL_INLINE unspool_word stack_limit(unspool_word sp)
{
    unspool_word left = sp % UNSPOOL_WORD == 0 ? unspool_ram_left(sp) : 0;
    unspool_word top = unspool_task_stack_top();
    return top != 0 && top - sp <= left ? top - 1 : sp + left;
}

/* Takes steps from `frame`, storing each frame that it leaves, and returns the step that it could
 * not take, with `frame` at it. If `*last_stored`, that frame is stored and the step is a stop. */
UNSPOOL_INLINE unspool_step take_steps(struct source *source, struct unspool_frame *frame,
                                       uintptr_t **next, const uintptr_t *end, bool *last_stored)
{
    unspool_word limit = stack_limit(frame->reg[UNSPOOL_SP]);
    unspool_word pc = frame->reg[UNSPOOL_PC];
    unspool_word sp = frame->reg[UNSPOOL_SP];
    unspool_word address = unspool_lookup_address(pc, frame->interrupted);
    unspool_word *fp = &frame->reg[UNSPOOL_FP]; /* seldom used, so not worth a register */
    uintptr_t *out = *next;
    unspool_step step;

    enum unspool_stop stop = aim_source(source, address);
    if (stop != UNSPOOL_OK)
        return unspool_stop_step(stop);
    for (;;) {
        step = find_step(source, address, pc);
        unspool_word slot = sp + (step & UNSPOOL_STEP_OFFSET_MASK);
        unspool_word cfa = slot + unspool_step_above(step);
        unspool_word pc_slot = slot;

        if (UNSPOOL_UNLIKELY(!(step & UNSPOOL_STEP_PLAIN))) {
            if (!(step & UNSPOOL_STEP_SPECIAL))
                break;
            unsigned base = unspool_step_base(step);
            if (base != 0) {
                unspool_word shift = fp[(base - 1) % UNSPOOL_FRAME_POINTERS] - sp;
                slot += shift;
                cfa += shift;
                pc_slot = slot;
                if (slot < sp || slot > limit + 1 || slot % UNSPOOL_WORD != 0)
                    cfa = slot = limit + 2;
            }
            if (!UNSPOOL_CALL_PUSHES && (step & UNSPOOL_STEP_LEAF)) {
                if (!is_interrupted(address, pc)) {
                    step = unspool_stop_step(UNSPOOL_LOST_REGISTER);
                    break;
                }
                cfa = slot;
                pc_slot = 0;
            }
        }
        if (UNSPOOL_UNLIKELY(out == end)) {
            step = unspool_stop_step(UNSPOOL_BUFFER_FULL);
            break;
        }
        *out++ = unspool_arch_code_address(pc);

        if (UNSPOOL_UNLIKELY((unspool_signed)(limit - cfa) < 0)) {
            step = unspool_stop_step(cfa == limit + 1 ? UNSPOOL_COMPLETE : UNSPOOL_BAD_STACK);
            *last_stored = true;
            break;
        }
        for (unsigned i = 0; i < UNSPOOL_FRAME_POINTERS; i++) {
            unspool_word distance = unspool_step_distance(step, i);
            /* A slot below sp has been popped already. */
            if (distance != 0 && distance <= slot - sp)
                fp[i] = unspool_load_word(slot - distance);
        }
        pc = pc_slot ? unspool_load_word(pc_slot) : frame->reg[UNSPOOL_LR];
        sp = cfa;
        address = unspool_lookup_address(pc, false);
    }

    frame->reg[UNSPOOL_PC] = pc;
    frame->reg[UNSPOOL_SP] = sp;
    if (!is_interrupted(address, pc)) {
        frame->interrupted = false;
        frame->known &= UNSPOOL_PRESERVED;
    }
    *next = out;
    return step;
}

/* Traces from a short frame that is complete. */
UNSPOOL_INLINE size_t trace_steps(struct source *source, struct unspool_trace *trace)
{
    struct unspool_frame *frame = &trace->frame;
    uintptr_t *out = trace->pcs;
    const uintptr_t *end = out + trace->max;
    enum unspool_stop stop;

    for (;;) {
        bool last_stored = false;
        unspool_step step = take_steps(source, frame, &out, end, &last_stored);
        bool use_rule = step >= UNSPOOL_STEP_USE_RULE;
        stop = use_rule ? UNSPOOL_OK : unspool_step_stop(step);
        if (last_stored)
            break;

        unspool_word pc = frame->reg[UNSPOOL_PC];
        if (frame->interrupted) {
            if (!unspool_is_frame(stop) && can_trace_fully())
                return UNSPOOL_TRACE_AGAIN;
        } else if (unspool_arch_is_outermost(pc)) {
            stop = UNSPOOL_COMPLETE;
            break;
        } else if (unspool_arch_is_exception_return(pc)) {
            stop = unspool_arch_leave_exception(frame);
            if (stop != UNSPOOL_OK)
                break;
            continue;
        } else if (stop == AIM_AGAIN) {
            continue;
        } else if (!unspool_is_frame(stop) && out != trace->pcs) {
            break;
        }

        if (out == end) {
            stop = UNSPOOL_BUFFER_FULL;
            break;
        }
        *out++ = unspool_arch_code_address(pc);
        if (!use_rule)
            break;
        stop = follow_rule(source, frame);
        if (stop == UNSPOOL_NEEDS_FULL_WALK && can_trace_fully())
            return UNSPOOL_TRACE_AGAIN;
        if (stop != UNSPOOL_OK)
            break;
    }
    if (out != trace->pcs && is_doubtful(stop, frame, (unspool_word)out[-1]))
        return UNSPOOL_TRACE_AGAIN;
    if (trace->why)
        *trace->why = unspool_conclude(frame, stop);
    return (size_t)(out - trace->pcs);
}

/* The entry leaves a short frame as captured at a call; the host completes its own. */
UNSPOOL_INLINE void begin_trace(struct unspool_trace *trace)
{
#ifndef UNSPOOL_SNAPSHOT
    unspool_frame_at_call(&trace->frame, UNSPOOL_SHORT_COLUMNS);
#else
    trace->frame.columns = UNSPOOL_SHORT_COLUMNS;
#endif
}

#endif
