/* unspool_backtrace() over .eh_frame_hdr. */
#include "eh_frame.h"
#include "reader.h"
#include "step.h"

#define READER unspool_eh_frame_reader

/* Opened at the first miss, so that a trace from the cache never pays for it. */
struct table {
    struct unspool_eh_frame eh_frame;
};

UNSPOOL_INLINE void begin_table(struct table *table)
{
    table->eh_frame.count = 0;
}

UNSPOOL_INLINE enum unspool_stop find_rule(struct table *table, unspool_word pc, bool interrupted,
                                           struct unspool_rule *rule)
{
    if (UNSPOOL_UNLIKELY(table->eh_frame.count == 0)) {
        enum unspool_stop stop = unspool_eh_frame_open_own(&table->eh_frame);
        if (stop != UNSPOOL_OK)
            return stop;
    }
    return unspool_eh_frame_find(&table->eh_frame, pc, interrupted, rule, true);
}

UNSPOOL_INLINE unspool_step decode_step(struct table *table, unspool_word pc)
{
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    enum unspool_stop stop = find_rule(table, pc, false, rule);
    if (stop != UNSPOOL_OK)
        return unspool_stop_step(stop);
    return unspool_step_from_rule(rule);
}

#include "trace_cached.h"

size_t unspool_eh_frame_trace(struct unspool_trace *trace)
{
    return trace_cached(trace);
}
