/* unspool_backtrace() over .ARM.exidx. */
#include "../../core/arch.h"

#if UNSPOOL_ARM32
#include "../../core/reader.h"
#include "ehabi.h"

extern const struct unspool_reader unspool_exidx_reader;
#define READER unspool_exidx_reader

struct table {
    char unused;
};

UNSPOOL_INLINE void begin_table(struct table *table)
{
    (void)table;
}

UNSPOOL_INLINE enum unspool_stop find_rule(struct table *table, unspool_word pc, bool interrupted,
                                           struct unspool_rule *rule)
{
    (void)table;
    return unspool_exidx_find(unspool_own_exidx(), pc, interrupted, rule);
}

#include "../../core/trace_cached.h"

size_t unspool_exidx_trace(struct unspool_trace *trace)
{
    return trace_cached(trace);
}
#endif
