/* A backtrace over one of the linker's tables, behind the cache. The file that includes this one
 * first defines READER, `struct table`, and:
 *
 *     begin_table(table)
 *     find_rule(table, pc, interrupted, rule)    as unspool_finder, for a short rule
 *     decode_step(table, pc, &code_start)        the step for return address `pc`; where a call
 *                                                must precede it, `code_start` as a rule's */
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
    if (UNSPOOL_UNLIKELY(address == unspool_arch_code_address(pc)))
        return UNSPOOL_STEP_USE_RULE;
    if (UNSPOOL_UNLIKELY(unspool_arch_is_outermost(pc) || unspool_arch_is_exception_return(pc)))
        return 0;
    unspool_step step = entry->step != 0 ? unspool_cache_search(address, &entry) : 0;
    if (step != 0)
        return step;

    unspool_word code_start = UNSPOOL_WORD_MAX;
    step = decode_step(&decoder->table, pc, &code_start);
    if (UNSPOOL_UNLIKELY(code_start != UNSPOOL_WORD_MAX
                             ? !unspool_arch_follows_call(pc, code_start)
                             : step == unspool_stop_step(UNSPOOL_NOT_A_CALL))) {
        decoder->verdict = UNSPOOL_NOT_A_CALL;
        return 0;
    }
    if (UNSPOOL_UNLIKELY(step == unspool_stop_step(UNSPOOL_UNKNOWN_CODE))) {
        decoder->verdict = UNSPOOL_UNKNOWN_CODE;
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

UNSPOOL_INLINE unspool_word key_of(const struct source *from, unspool_word address)
{
    (void)from;
    return address;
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

UNSPOOL_INLINE enum unspool_stop settle(enum unspool_stop stop, const struct unspool_trace *trace,
                                        const uintptr_t *end)
{
    const struct unspool_frame *frame = &trace->frame;
    (void)end;
    if (stop == UNSPOOL_NEEDS_FULL_WALK || stop == UNSPOOL_BAD_STACK ||
        (stop == UNSPOOL_UNKNOWN_CODE &&
         (frame->interrupted || frame->reg[UNSPOOL_PC] <= UNSPOOL_POISON)))
        return UNSPOOL_RETRACE;
    if (stop == UNSPOOL_NOT_A_CALL)
        stop = unspool_judge_return(READER.find, frame->reg[UNSPOOL_PC]);
    return unspool_conclude(frame, stop);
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
