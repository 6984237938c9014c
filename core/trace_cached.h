/* A backtrace over one of the linker's tables, behind the cache. The file that includes this one
 * first defines `struct table`, READER, and:
 *
 *     void begin_table(struct table *);
 *     enum unspool_stop find_rule(struct table *, pc, interrupted, rule);     as unspool_finder */
#ifndef UNSPOOL_TRACE_CACHED_H
#define UNSPOOL_TRACE_CACHED_H

#include "cache.h"
#include "trace_loop.h"

struct source {
    struct unspool_cache_view cache;
    struct table *table;
};

UNSPOOL_NOINLINE static unspool_step decode_step(struct table *table, unspool_word address,
                                                 unspool_word pc)
{
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    /* Interrupts land anywhere, so their steps would only evict useful ones. */
    bool interrupted = is_interrupted(address, pc);
    volatile struct unspool_cache_entry *room = NULL;
    unspool_step step;
    if (!interrupted) {
        if (unspool_arch_is_outermost(pc) || unspool_arch_is_exception_return(pc))
            return unspool_stop_step(UNSPOOL_UNKNOWN_CODE);
        step = unspool_cache_search(address, &room);
        if (step != 0)
            return step;
    }

    enum unspool_stop found = find_rule(table, pc, interrupted, rule);
    if (!interrupted)
        found = unspool_check_return(found, READER.find, pc, rule);
    step = found == UNSPOOL_OK ? unspool_step_from_rule(rule) : unspool_stop_step(found);
    if (room)
        unspool_cache_store(room, address, step);
    return step;
}

UNSPOOL_INLINE enum unspool_stop aim_source(struct source *source, unspool_word address)
{
    (void)source;
    (void)address;
    return UNSPOOL_OK;
}

UNSPOOL_INLINE unspool_step find_step(struct source *source, unspool_word address, unspool_word pc)
{
    volatile struct unspool_cache_entry *entry = unspool_cache_entry(source->cache, address, 0);
    unspool_step step = entry->step;
    if (UNSPOOL_LIKELY(entry->check == unspool_cache_check(address, step)))
        return step;
    return decode_step(source->table, address, pc);
}

UNSPOOL_INLINE enum unspool_stop follow_rule(struct source *source, struct unspool_frame *frame)
{
    (void)source;
    return unspool_follow_rule(READER.find, READER.evaluate, frame);
}

UNSPOOL_INLINE bool can_trace_fully(void)
{
    return true;
}

UNSPOOL_INLINE bool is_doubtful(enum unspool_stop stop, const struct unspool_frame *frame,
                                unspool_word last)
{
    (void)stop, (void)frame, (void)last;
    return false; /* decode_step() has checked each return address */
}

UNSPOOL_INLINE size_t trace_cached(struct unspool_trace *trace)
{
    struct table table;
    struct source source = {unspool_cache_view(), &table};
    begin_table(&table);
    begin_trace(trace);
    return trace_steps(&source, trace);
}

#endif
