/* unspool_backtrace() over .ARM.exidx. */
#include "../../core/arch.h"

#if UNSPOOL_ARM32
#include "../../core/reader.h"
#include "ehabi_step.h"
#include "exidx_search.h"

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

UNSPOOL_INLINE unspool_step decode_step(struct table *table, unspool_word pc)
{
    (void)table;
    struct unspool_exidx index = unspool_own_exidx();
    unspool_word address = unspool_lookup_address(pc, false);
    if (index.end - index.start < UNSPOOL_EXIDX_ENTRY_SIZE)
        return unspool_stop_step(UNSPOOL_NO_TABLE);
    unspool_word entry = unspool_exidx_entry_for(index, address);
    unspool_word start = unspool_exidx_code(entry);

    /* Anything but the first few KB under an entry with a rule takes the careful search. */
    if (UNSPOOL_UNLIKELY(address - start >= UNSPOOL_EDGE_OF_CODE ||
                         unspool_load32(entry + 4) == UNSPOOL_EXIDX_CANTUNWIND)) {
        struct unspool_exidx_entry found;
        enum unspool_stop stop = unspool_exidx_search(index, pc, false, &found);
        if (stop != UNSPOOL_OK)
            return unspool_stop_step(stop);
    }
    return unspool_ehabi_step(entry);
}

#include "../../core/trace_cached.h"

size_t unspool_exidx_trace(struct unspool_trace *trace)
{
    return trace_cached(trace);
}
#endif
