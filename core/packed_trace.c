/* unspool_backtrace() over the packed table. */
#include "packed.h"
#include "trace.h"

#ifndef UNSPOOL_ARCH_STEPS
struct source {
    struct unspool_region region;
    struct decoder *decoder; /* none is needed */
};

#define EVALUATOR NULL
#define FOLLOWS_RULES (!UNSPOOL_RULES_ARE_RARE)

/* Where flash is tightest, a backtrace does not link the full walk for the sake of rare frames. It
 * uses the one that comes with the reports, if the firmware has those. */
#if UNSPOOL_RULES_ARE_RARE && !defined(UNSPOOL_SNAPSHOT)
#pragma weak unspool_trace_review
#pragma weak unspool_backtrace_again
void unspool_backtrace_again(void); /* the entry's way into unspool_trace_fully() */
#define HAS_FULL_WALK (unspool_backtrace_again != NULL)
#else
#define HAS_FULL_WALK true
#endif

#include "trace_loop.h"

UNSPOOL_INLINE enum unspool_stop aim(struct source *from, unspool_word address)
{
    return unspool_region_open(&from->region, address);
}

UNSPOOL_INLINE unspool_word key_of(const struct source *from, unspool_word code, bool interrupted)
{
    /* Without its mode bit, a code address needs no more aligning. */
    if (UNSPOOL_CODE_ALIGN_BITS > 1)
        return unspool_region_offset(&from->region, code - !interrupted);
    return code - (UNSPOOL_REGION_FIELD(&from->region, start) +
                   (interrupted ? 0 : 1U << UNSPOOL_CODE_ALIGN_BITS));
}

UNSPOOL_INLINE bool find_step(struct source *from, unspool_word key, unspool_word pc,
                              unspool_step *step)
{
    (void)pc;
    if (UNSPOOL_UNLIKELY(key >= UNSPOOL_REGION_FIELD(&from->region, size)))
        return false;
    *step = unspool_region_step(&from->region, unspool_region_lookup(&from->region, key));
    return true;
}

UNSPOOL_INLINE enum unspool_stop find_whole_rule(struct decoder *decoder, unspool_word pc,
                                                 bool interrupted, struct unspool_rule *rule)
{
    (void)decoder;
    return unspool_packed_find(pc, interrupted, rule);
}

size_t unspool_packed_trace(struct unspool_trace *trace)
{
    struct source from = {0};
    return trace_steps(trace, &from);
}
#endif
