/* The second opinion on a backtrace that went badly. */
#include "trace.h"
#include "walk.h"

enum {
    SMALLEST_MEMORY = 1024 /* no memory begins inside an aligned block of this size */
};

struct collection {
    uintptr_t *pcs;
    size_t count, max;
};

static bool collect(void *context, const struct unspool_frame *frame, bool readable)
{
    struct collection *into = context;
    (void)readable;
    if (into->count == into->max)
        return false;
    into->pcs[into->count++] = unspool_arch_code_address(frame->reg[UNSPOOL_PC]);
    return true;
}

size_t unspool_trace_from(const struct unspool_reader *reader, uintptr_t *pcs, size_t max,
                          enum unspool_stop *why, struct unspool_frame *frame)
{
    struct collection into = {pcs, 0, max};
    enum unspool_stop stop = unspool_walk(reader, frame, collect, &into);
    if (why)
        *why = stop;
    return into.count;
}

#ifndef UNSPOOL_SNAPSHOT
UNSPOOL_FROM_ASSEMBLY size_t unspool_trace_fully(uintptr_t *pcs, size_t max, enum unspool_stop *why,
                                                 struct unspool_frame *frame)
{
    unspool_frame_at_call(frame, UNSPOOL_COLUMNS);
    return unspool_trace_from(unspool_chosen_reader, pcs, max, why, frame);
}
#endif

/* For a stored frame that had a step, so that there is code just before it. */
static bool follows_call(unspool_word address)
{
    unspool_word floor = (address - 1) & -(unspool_word)SMALLEST_MEMORY;
    /* The address has lost its mode bit. */
    return unspool_arch_follows_call(address, floor) ||
           (UNSPOOL_CODE_ALIGN_BITS == 1 && unspool_arch_follows_call(address | 1, floor));
}

enum unspool_stop unspool_trace_review(enum unspool_stop stop, const struct unspool_trace *trace,
                                       const uintptr_t *end)
{
    const struct unspool_frame *frame = &trace->frame;
    size_t count = (size_t)(end - trace->pcs);
    size_t doubtful = 0;
    if (stop == UNSPOOL_UNKNOWN_CODE && !frame->interrupted && count > 1 &&
        frame->reg[UNSPOOL_PC] > UNSPOOL_POISON)
        doubtful = count - 1;
    else if (stop > UNSPOOL_NO_UNWIND_INFO)
        return UNSPOOL_RETRACE;
    else if (stop == UNSPOOL_COMPLETE && frame->reg[UNSPOOL_PC] == 0 && count > 1)
        doubtful = frame->reg[UNSPOOL_SP] != unspool_task_stack_top();

    for (; doubtful > 0; doubtful--) {
        if (!follows_call((unspool_word) * --end))
            return UNSPOOL_RETRACE;
    }
    return unspool_conclude(frame, stop);
}
