/* The loop of a backtrace. Each table format includes it, so that its lookup is compiled into the
 * loop. It first defines these, and then the functions declared here:
 *
 *     struct source    what the loop keeps in registers; its `decoder` points to the rest
 *     EVALUATOR        the format's unspool_evaluator, or NULL
 *     FOLLOWS_RULES    false to leave the frames that have no step to the full walk
 *     HAS_FULL_WALK    whether the firmware holds one */
#ifndef UNSPOOL_TRACE_LOOP_H
#define UNSPOOL_TRACE_LOOP_H

#include "step.h"
#include "trace.h"
#include "walk.h"

struct decoder;

/* Makes ready to look up `address`, or says why it is no frame with a step. */
UNSPOOL_INLINE enum unspool_stop aim(struct source *from, unspool_word address);

/* What find_step() looks up, for a frame at this code address. */
UNSPOOL_INLINE unspool_word key_of(const struct source *from, unspool_word code, bool interrupted);

/* Finds the step of the frame at `pc`. False if `pc` is the end, an exception, or for aim(). */
UNSPOOL_INLINE bool find_step(struct source *from, unspool_word key, unspool_word pc,
                              unspool_step *step);

/* As unspool_finder, for a short rule, where find_step() asks for the whole of it. */
UNSPOOL_INLINE enum unspool_stop find_whole_rule(struct decoder *decoder, unspool_word pc,
                                                 bool interrupted, struct unspool_rule *rule);

/* Never reported: what ends a run of steps but not the trace. */
#define AIM_AGAIN ((enum unspool_stop)32)

#ifdef UNSPOOL_ARCH_STEPS
#include UNSPOOL_ARCH_STEPS
#else
/* Frames must be smaller than this. One that fills it exactly ends at the top of a task's stack:
 * the room to the end of RAM comes out one byte larger, which no frame can match. */
UNSPOOL_INLINE unspool_word stack_room(unspool_word sp)
{
    unspool_word to_top = unspool_task_stack_top() - sp;
    unspool_word room = unspool_ram_left(sp - 1);
    if (FOLLOWS_RULES && sp % UNSPOOL_WORD != 0) /* steps keep it aligned */
        return 1;
    return to_top < room ? to_top : room | 1;
}

UNSPOOL_INLINE void restore_frame_pointer(unspool_word *reg, unsigned number, unspool_step step,
                                          unspool_word sp, unspool_word slot)
{
    unspool_word distance = unspool_step_distance(step, number);
    /* A slot below sp has been popped already. */
    if (distance != 0 && distance <= slot)
        reg[UNSPOOL_FP + number] = unspool_load_word(sp + slot - distance);
}

UNSPOOL_INLINE void restore_frame_pointers(unspool_word *reg, unspool_step step, unspool_word sp,
                                           unspool_word slot)
{
    if (UNSPOOL_FRAME_POINTERS > 1) {
        unsigned both =
            step >> UNSPOOL_STEP_DISTANCE_SHIFT & ((1U << 2 * UNSPOOL_STEP_DISTANCE_BITS) - 1);
        if (UNSPOOL_LIKELY(both == 0))
            return;
        if (UNSPOOL_UNLIKELY(both >= 1U << UNSPOOL_STEP_DISTANCE_BITS))
            restore_frame_pointer(reg, 1, step, sp, slot);
    }
    if (UNSPOOL_FRAME_POINTERS > 0)
        restore_frame_pointer(reg, 0, step, sp, slot);
}

/* Takes steps from `frame`, storing each frame, up to one that it cannot leave. */
UNSPOOL_INLINE enum unspool_stop take_steps(struct source *from, unspool_word key,
                                            struct unspool_frame *frame, uintptr_t **out,
                                            const uintptr_t *end)
{
    unspool_word *reg = frame->reg;
    unspool_word room = stack_room(reg[UNSPOOL_SP]);
    unspool_word sp = reg[UNSPOOL_SP];
    unspool_word pc = reg[UNSPOOL_PC];
    unspool_word code = unspool_arch_code_address(pc);
    unspool_word size;
    unspool_step step;
    enum unspool_stop stop;

    for (;;) {
        stop = AIM_AGAIN;
        if (UNSPOOL_UNLIKELY(!find_step(from, key, pc, &step)))
            break;
        if (UNSPOOL_UNLIKELY(*out == end))
            return UNSPOOL_BUFFER_FULL;
        *(*out)++ = code;

        unspool_word slot = step & UNSPOOL_STEP_OFFSET_MASK; /* from sp */
        if (UNSPOOL_UNLIKELY(!(step & UNSPOOL_STEP_PLAIN))) {
            if (!(step & UNSPOOL_STEP_SPECIAL)) {
                stop = step < UNSPOOL_STEP_USE_RULE ? unspool_step_stop(step)
                                                    : UNSPOOL_NEEDS_FULL_WALK;
                break;
            }
            unsigned base = unspool_step_base(step);
            if (base != 0)
                slot += reg[UNSPOOL_FP + (base - 1) % UNSPOOL_FRAME_POINTERS] - sp;
            size = slot;
            if (slot >= room || slot % UNSPOOL_WORD != 0)
                goto too_large;
            if (!UNSPOOL_CALL_PUSHES && (step & UNSPOOL_STEP_LEAF)) {
                /* Only the frame that was interrupted still has its return address in lr. */
                if (!frame->interrupted || sp != reg[UNSPOOL_SP])
                    goto too_large;
                frame->interrupted = false;
                pc = reg[UNSPOOL_LR];
                goto leave_frame;
            }
        }
        size = slot + unspool_step_above(step);
        if (UNSPOOL_UNLIKELY(size >= room)) {
        too_large:
            stop = size == room ? UNSPOOL_COMPLETE : UNSPOOL_BAD_STACK;
            break;
        }
        if (UNSPOOL_UNLIKELY(unspool_arch_glimpse_interrupt(sp, room)))
            return UNSPOOL_BAD_STACK; /* which the full walk looks into */
        pc = unspool_load_word(sp + slot);

    leave_frame:
        restore_frame_pointers(reg, step, sp, slot);
        room -= size;
        sp += size;
        code = unspool_arch_code_address(pc);
        key = key_of(from, code, false);
    }
    if (sp != reg[UNSPOOL_SP])
        frame->interrupted = false;
    reg[UNSPOOL_PC] = pc;
    reg[UNSPOOL_SP] = sp;
    return stop;
}
#endif

/* Moves `frame` to its caller by its whole rule. At the top of a task's stack, pc becomes 0. */
UNSPOOL_NOINLINE __attribute__((unused)) static enum unspool_stop
follow_rule(struct decoder *decoder, struct unspool_frame *frame)
{
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    enum unspool_stop stop =
        find_whole_rule(decoder, frame->reg[UNSPOOL_PC], frame->interrupted, rule);
    if (stop != UNSPOOL_OK)
        return stop;
    if (!frame->interrupted)
        frame->known &= UNSPOOL_PRESERVED; /* steps do not keep it */
    unspool_word scratch[UNSPOOL_SHORT_COLUMNS];
    stop = unspool_rule_apply(rule, EVALUATOR, frame, scratch);
    if (stop == UNSPOOL_OK && !frame->interrupted &&
        frame->reg[UNSPOOL_SP] == unspool_task_stack_top() &&
        !unspool_arch_has_stacked_registers(frame))
        frame->reg[UNSPOOL_PC] = 0;
    return stop;
}

UNSPOOL_INLINE enum unspool_stop trace_frames(struct unspool_trace *trace, struct source *from,
                                              uintptr_t **out)
{
    struct unspool_frame *frame = &trace->frame;
    const uintptr_t *end = trace->pcs + trace->max;
    for (;;) {
        enum unspool_stop stop;
        if (!frame->interrupted) {
            if (unspool_arch_is_outermost(frame->reg[UNSPOOL_PC]))
                return UNSPOOL_COMPLETE;
            if (unspool_arch_is_exception_return(frame->reg[UNSPOOL_PC])) {
                stop = unspool_arch_trace_exception(trace);
                if (stop != UNSPOOL_OK)
                    return stop;
                continue;
            }
        }
        unspool_word address = unspool_lookup_address(frame->reg[UNSPOOL_PC], frame->interrupted);
        stop = aim(from, address);
        if (stop != UNSPOOL_OK) {
            /* These two are frames wherever they point. */
            if ((frame->interrupted || *out == trace->pcs) && *out != end)
                *(*out)++ = unspool_arch_code_address(frame->reg[UNSPOOL_PC]);
            return stop;
        }
        stop = take_steps(from, key_of(from, address + !frame->interrupted, frame->interrupted),
                          frame, out, end);
        if (stop == UNSPOOL_NEEDS_FULL_WALK &&
            unspool_arch_may_hide_interrupt(frame->reg[UNSPOOL_SP]))
            return stop;
        if (stop == UNSPOOL_NEEDS_FULL_WALK
                ? (stop = FOLLOWS_RULES ? follow_rule(from->decoder, frame) : stop) != UNSPOOL_OK
                : stop != AIM_AGAIN)
            return stop;
    }
}

/* As unspool_tracer. The entry leaves a short frame as captured at a call; the host completes its
 * own. */
UNSPOOL_INLINE size_t trace_steps(struct unspool_trace *trace, struct source *from)
{
    struct unspool_frame *frame = &trace->frame;
#ifndef UNSPOOL_SNAPSHOT
    unspool_frame_at_call(frame, UNSPOOL_SHORT_COLUMNS);
#else
    frame->columns = UNSPOOL_SHORT_COLUMNS;
#endif
    uintptr_t *out = trace->pcs;
    enum unspool_stop stop = trace_frames(trace, from, &out);
    if ((stop != UNSPOOL_COMPLETE || unspool_arch_is_outermost(frame->reg[UNSPOOL_PC])) &&
        unspool_arch_may_hide_interrupt(frame->reg[UNSPOOL_SP]))
        return UNSPOOL_TRACE_AGAIN;
    if (HAS_FULL_WALK)
        stop = unspool_trace_review(stop, trace, out);
    if (stop == UNSPOOL_RETRACE)
        return UNSPOOL_TRACE_AGAIN;
    if (trace->why)
        *trace->why = stop;
    return (size_t)(out - trace->pcs);
}

#endif
