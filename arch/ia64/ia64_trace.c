/* unspool_backtrace() over .IA_64.unwind. */
#include "../../core/arch.h"

#if UNSPOOL_IA64
#include "image.h"

#define READER unspool_ia64_reader

/* There is nothing to open. */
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
    return unspool_ia64_find_plainly(pc, interrupted, rule);
}

UNSPOOL_INLINE unspool_step decode_step(struct table *table, unspool_word pc)
{
    (void)table;
    return unspool_ia64_decode_step(pc);
}

#include "../../core/trace_cached.h"

UNSPOOL_FROM_ASSEMBLY size_t unspool_ia64_trace(struct unspool_trace *trace)
{
    return trace_cached(trace);
}
#endif
