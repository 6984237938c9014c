#include "../../core/cache.h"
#include "unit.h"

static unspool_step cached(unspool_word address, volatile struct unspool_cache_entry **room)
{
    *room = unspool_cache_entry(unspool_cache_view(), address, 0);
    unspool_step step = (*room)->step;
    if (step == 0 || (*room)->check == unspool_cache_check(address, step))
        return step;
    return unspool_cache_search(address, room);
}

TEST(a_full_cache_evicts_and_never_lies)
{
    volatile struct unspool_cache_entry *room;
    unsigned hits = 0;
    for (unsigned round = 0; round < 3; round++) {
        for (unspool_word n = 1; n <= 2 * unspool_cache.count; n++) {
            unspool_step step = cached(6 * n + 1, &room);
            if (step == 0)
                unspool_cache_store(room, 6 * n + 1, (unspool_step)n);
            else
                EXPECT(step, n);
            hits += step != 0;
            EXPECT(cached(6 * n + 1, &room), n);
        }
    }
    EXPECT(hits > 0 && hits < 4 * unspool_cache.count, true);
}

TEST(a_torn_or_damaged_entry_matches_nothing)
{
    volatile struct unspool_cache_entry *room;
    cached(0x12345, &room);
    for (unsigned bit = 0; bit < 32; bit++) {
        volatile struct unspool_cache_entry *other;
        unspool_cache_store(room, 0x12345, 0x11);
        EXPECT(cached(0x12345, &other), 0x11);
        room->step ^= 1U << bit;
        EXPECT(cached(0x12345, &other), 0);
    }
}

TEST(the_default_cache_is_as_large_as_the_header_says)
{
#ifdef __ia64__
    EXPECT(unspool_cache.count * sizeof(struct unspool_cache_entry), 4096);
#else
    EXPECT(unspool_cache.count * sizeof(struct unspool_cache_entry), 1024);
#endif
}
