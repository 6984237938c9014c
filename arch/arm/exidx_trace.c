/* unspool_backtrace() over .ARM.exidx. */
#include "../../core/arch.h"

#if UNSPOOL_ARM32
#include "../../core/reader.h"
#include "ehabi_step.h"
#include "exidx_search.h"

extern const struct unspool_reader unspool_exidx_reader;
#define READER unspool_exidx_reader

enum {
    UNROLLED_BYTES = 32 * UNSPOOL_EXIDX_ENTRY_SIZE
};

/* Worked out at the first miss, so that a trace from the cache never pays for it. */
struct table {
    unspool_word stride; /* the index's size, rounded down to a power of two */
    unspool_word upper;  /* the entry that is so far from the end */
};

UNSPOOL_INLINE void begin_table(struct table *table)
{
    table->stride = 0;
}

UNSPOOL_INLINE bool open_table(struct table *table)
{
    unspool_word size =
        (unspool_exidx_end() - unspool_exidx_start()) & -(unspool_word)UNSPOOL_EXIDX_ENTRY_SIZE;
    if (size == 0)
        return false;
    table->stride = unspool_floor_power_of_two(size);
    table->upper = unspool_exidx_start() + size - table->stride;
    return true;
}

/* Narrows the `stride` bytes from `entry` down to `until`. */
UNSPOOL_INLINE unspool_word halve(unspool_word entry, unspool_word stride, unspool_word until,
                                  unspool_word beyond)
{
    while (stride > until) {
        stride /= 2;
        if (unspool_exidx_is_before(entry + stride, beyond))
            entry += stride;
    }
    return entry;
}

/* As unspool_exidx_entry_for(), with the last rounds unrolled if the index has that many. */
UNSPOOL_INLINE unspool_word entry_for(const struct table *table, unspool_word address)
{
    unspool_word beyond = unspool_exidx_beyond(address);
    unspool_word entry = table->upper;
    if (!unspool_exidx_is_before(entry, beyond))
        entry = unspool_exidx_start();
    unspool_word stride = table->stride;
    if (UNSPOOL_UNLIKELY(stride <= UNROLLED_BYTES))
        return halve(entry, stride, UNSPOOL_EXIDX_ENTRY_SIZE, beyond);
    entry = halve(entry, stride, UNROLLED_BYTES, beyond);
#pragma GCC unroll 5
    for (stride = UNROLLED_BYTES / 2; stride >= UNSPOOL_EXIDX_ENTRY_SIZE; stride /= 2) {
        if (unspool_exidx_is_before(entry + stride, beyond))
            entry += stride;
    }
    return entry;
}

UNSPOOL_INLINE enum unspool_stop check_carefully(unspool_word pc)
{
    struct unspool_exidx_entry found;
    return unspool_exidx_search(unspool_own_exidx(), pc, false, &found);
}

UNSPOOL_INLINE enum unspool_stop find_rule(struct table *table, unspool_word pc, bool interrupted,
                                           struct unspool_rule *rule)
{
    (void)table;
    return unspool_exidx_find(unspool_own_exidx(), pc, interrupted, rule);
}

UNSPOOL_INLINE unspool_step decode_step(struct table *table, unspool_word pc)
{
    unspool_word address = unspool_lookup_address(pc, false);
    if (UNSPOOL_UNLIKELY(table->stride == 0) && !open_table(table))
        return unspool_stop_step(UNSPOOL_NO_TABLE);
    unspool_word entry = entry_for(table, address);
    unspool_word start = unspool_exidx_code(entry);
    /* Anything but the first few KB under an entry with a rule takes the careful search. */
    if (UNSPOOL_UNLIKELY(address - start >= UNSPOOL_EDGE_OF_CODE ||
                         unspool_load32(entry + 4) == UNSPOOL_EXIDX_CANTUNWIND)) {
        enum unspool_stop stop = check_carefully(pc);
        if (stop != UNSPOOL_OK)
            return unspool_stop_step(stop);
    }
    unspool_step step = unspool_ehabi_step(entry);
    /* A handler from clang that never returns saves only a frame record. */
    if (UNSPOOL_UNLIKELY((uint16_t)step == (UNSPOOL_STEP_SPECIAL | 4)) &&
        unspool_arm_is_handler(start, address, pc, false))
        return unspool_stop_step(UNSPOOL_LOST_REGISTER);
    return step;
}

#include "../../core/trace_cached.h"

size_t unspool_exidx_trace(struct unspool_trace *trace)
{
    return trace_cached(trace);
}
#endif
