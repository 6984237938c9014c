/* The steps of return addresses that a backtrace has decoded before.
 *
 * There is no lock and no atomic operation. An entry's check word is made from both the address
 * and the step, so an entry that two writers tore, or that a stray write hit, matches nothing (but
 * for one chance in 2^32), and is then decoded again. */
#ifndef UNSPOOL_CACHE_H
#define UNSPOOL_CACHE_H

#include "step.h"

enum {
    UNSPOOL_CACHE_WAYS = 4
};

/* An architecture's compiler may have to be kept from multiplying by shifts and additions. */
#ifndef UNSPOOL_FACTOR
#define UNSPOOL_FACTOR(constant) (constant)
#endif
#define UNSPOOL_CACHE_MIX UNSPOOL_FACTOR(0x9e3779b1U)

/* A processor that multiplies slowly has its own. */
#ifndef UNSPOOL_CACHE_HASH
#define UNSPOOL_CACHE_HASH(address) ((uint32_t)(address)*UNSPOOL_CACHE_MIX >> 16)
#endif

/* A copy of the firmware's UNSPOOL_CACHE, for a loop to keep in registers. */
struct unspool_cache_view {
    volatile struct unspool_cache_entry *entries;
    uintptr_t mask;
};

UNSPOOL_INLINE struct unspool_cache_view unspool_cache_view(void)
{
    /* A cache that is off has one entry, which stays empty. */
    uintptr_t count = unspool_cache.count;
    return (struct unspool_cache_view){unspool_cache.entries, count - (count != 0)};
}

/* The entry that holds the step of `address` after `way` collisions. */
UNSPOOL_INLINE volatile struct unspool_cache_entry *
unspool_cache_entry(struct unspool_cache_view cache, unspool_word address, unsigned way)
{
    return &cache.entries[(UNSPOOL_CACHE_HASH(address) + way) & cache.mask];
}

UNSPOOL_INLINE uintptr_t unspool_cache_check(unspool_word address, unspool_step step)
{
    /* An empty entry matches only the address 0, and says that there is no code. */
    if (UNSPOOL_WORD == 8)
        return address + (uintptr_t)((uint64_t)step << 32);
    return address + (uint32_t)(step * UNSPOOL_CACHE_MIX);
}

/* Looks in the ways after the first, which is taken. On a miss, `*room` is the entry to fill. */
UNSPOOL_INLINE unspool_step unspool_cache_search(unspool_word address,
                                                 volatile struct unspool_cache_entry **room)
{
    static unsigned evictions; /* races only change who is evicted */
    struct unspool_cache_view cache = unspool_cache_view();
    for (unsigned way = 1; way < UNSPOOL_CACHE_WAYS; way++) {
        *room = unspool_cache_entry(cache, address, way);
        unspool_step step = (*room)->step;
        if (step == 0 || (*room)->check == unspool_cache_check(address, step))
            return step;
    }
    *room = unspool_cache_entry(cache, address, evictions++ % UNSPOOL_CACHE_WAYS);
    return 0;
}

UNSPOOL_INLINE void unspool_cache_store(volatile struct unspool_cache_entry *entry,
                                        unspool_word address, unspool_step step)
{
    if (unspool_cache.count != 0) {
        entry->step = step;
        entry->check = unspool_cache_check(address, step);
    }
}

#endif
