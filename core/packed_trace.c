/* unspool_backtrace() over the packed table. */
#include "packed.h"
#include "trace_loop.h"

/* Where flash is tightest, a backtrace does not link the full walk for the sake of rare frames. It
 * uses the one that comes with the reports, if the firmware has those. */
#if UNSPOOL_RULES_ARE_RARE && !defined(UNSPOOL_SNAPSHOT)
#pragma weak unspool_trace_fully
#pragma weak unspool_trace_is_doubtful
#define HAS_FULL_WALK (unspool_trace_fully != NULL)
#else
#define HAS_FULL_WALK true
#endif

struct source {
    unspool_word region;
};

UNSPOOL_INLINE enum unspool_stop aim_source(struct source *source, unspool_word address)
{
    unspool_word region = 0;
    enum unspool_stop stop = unspool_packed_find_region(address, &region);
    source->region = region;
    return stop;
}

UNSPOOL_INLINE unspool_step find_step(struct source *source, unspool_word address, unspool_word pc)
{
    (void)pc;
    unspool_word offset = address - unspool_region_start(source->region);
    unspool_word number;
    if (UNSPOOL_UNLIKELY(offset >= UNSPOOL_REGION(source->region, size)))
        return unspool_stop_step(AIM_AGAIN);
    if (UNSPOOL_UNLIKELY(!unspool_region_lookup(source->region, offset, &number)))
        return unspool_stop_step(UNSPOOL_BAD_TABLE);
    return unspool_region_step(source->region, number);
}

UNSPOOL_INLINE enum unspool_stop follow_rule(struct source *source, struct unspool_frame *frame)
{
    (void)source;
    if (UNSPOOL_RULES_ARE_RARE)
        return UNSPOOL_NEEDS_FULL_WALK;
    return unspool_follow_rule(unspool_packed_find, NULL, frame);
}

UNSPOOL_INLINE bool can_trace_fully(void)
{
    return HAS_FULL_WALK;
}

UNSPOOL_INLINE bool is_doubtful(enum unspool_stop stop, const struct unspool_frame *frame,
                                unspool_word last)
{
    return HAS_FULL_WALK && unspool_trace_is_doubtful(stop, frame, last);
}

size_t unspool_packed_trace(struct unspool_trace *trace)
{
    struct source source;
    begin_trace(trace);
    return trace_steps(&source, trace);
}
