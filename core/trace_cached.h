/* A backtrace over one of the linker's tables, behind the cache. The file that includes this one
 * first defines READER, `struct table`, and:
 *
 *     begin_table(table)
 *     find_rule(table, pc, interrupted, rule)    as unspool_finder, for a short rule
 *     decode_step(table, pc)                     the step for return address `pc` */
#ifndef UNSPOOL_TRACE_CACHED_H
#define UNSPOOL_TRACE_CACHED_H

#include "cache.h"

struct decoder {
    enum unspool_stop verdict; /* on the return address that turned out to be no frame */
    struct table table;
};

struct source {
    struct unspool_cache_view cache;
    struct decoder *decoder;
};

#define EVALUATOR READER.evaluate
#define FOLLOWS_RULES true
#define HAS_FULL_WALK true

#include "trace_loop.h"

#if UNSPOOL_RULES_ARE_RARE && !defined(UNSPOOL_SNAPSHOT)
/* The entry refers to it only weakly, for the sake of the packed table. */
__asm__(".global unspool_backtrace_again");
#endif

/* The step of a frame, or 0. `entry` is the cache's first way, which does not match. */
UNSPOOL_NOINLINE static unspool_step miss(struct decoder *decoder, unspool_word address,
                                          unspool_word pc,
                                          volatile struct unspool_cache_entry *entry)
{
    /* Interrupts land anywhere, so their steps would only evict useful ones. */
    if (UNSPOOL_UNLIKELY(UNSPOOL_CODE_ALIGN_BITS ? address % 2 == 0 : address == pc))
        return UNSPOOL_STEP_USE_RULE;
    if (UNSPOOL_UNLIKELY(unspool_arch_is_outermost(pc) || unspool_arch_is_exception_return(pc)))
        return 0;
    unspool_step step = entry->step != 0 ? unspool_cache_search(address, &entry) : 0;
    if (step != 0)
        return step;

    step = decode_step(&decoder->table, pc);
    if (UNSPOOL_UNLIKELY(!unspool_step_moves(step) && step < UNSPOOL_STEP_USE_RULE &&
                         !unspool_is_frame(unspool_step_stop(step)))) {
        decoder->verdict = unspool_step_stop(step);
        return 0;
    }
    unspool_cache_store(entry, address, step);
    return step;
}

UNSPOOL_INLINE enum unspool_stop aim(struct source *from, unspool_word address)
{
    (void)address;
    return from->decoder->verdict;
}

UNSPOOL_INLINE unspool_word key_of(const struct source *from, unspool_word code, bool interrupted)
{
    (void)from;
    return code - !interrupted;
}

UNSPOOL_INLINE bool find_step(struct source *from, unspool_word key, unspool_word pc,
                              unspool_step *step)
{
    volatile struct unspool_cache_entry *entry = unspool_cache_entry(from->cache, key, 0);
    *step = entry->step;
    if (UNSPOOL_UNLIKELY(entry->check != unspool_cache_check(key, *step))) {
        *step = miss(from->decoder, key, pc, entry);
        return *step != 0;
    }
    return true;
}

UNSPOOL_INLINE enum unspool_stop find_whole_rule(struct decoder *decoder, unspool_word pc,
                                                 bool interrupted, struct unspool_rule *rule)
{
    return find_rule(&decoder->table, pc, interrupted, rule);
}

UNSPOOL_INLINE size_t trace_cached(struct unspool_trace *trace)
{
    struct decoder decoder;
    decoder.verdict = UNSPOOL_OK;
    begin_table(&decoder.table);
    struct source from = {unspool_cache_view(), &decoder};
    return trace_steps(trace, &from);
}

#endif
