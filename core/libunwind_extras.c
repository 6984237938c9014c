/* The parts of libunwind's interface that need no cursor. */
#include "cursor.h"

#if UNSPOOL_HAS_CURSOR
#include "line.h"

const char *unw_strerror(int error)
{
    static const char texts[] = "no error\0"
                                "unspecified error\0"
                                "a fixed pool is full\0"
                                "no such register in this frame\0"
                                "the register is read-only\0"
                                "unwinding was stopped\0"
                                "the instruction pointer is invalid\0"
                                "the frame is damaged\0"
                                "unsupported operation or bad value\0"
                                "the unwind table has another version\0"
                                "no unwind information\0";
    const char *text = unspool_nth_text(texts, error < 0 ? -(unsigned)error : (unsigned)error);
    return *text ? text : "unknown error";
}

void unw_flush_cache(unw_addr_space_t space, unw_word_t low, unw_word_t high)
{
    /* An entry does not reveal its address, so all go. */
    (void)space, (void)low, (void)high;
    volatile struct unspool_cache_entry *entries = unspool_cache.entries;
    for (uintptr_t i = 0; i < unspool_cache.count; i++) {
        entries[i].step = 0;
        entries[i].check = 0;
    }
}

int unw_set_caching_policy(unw_addr_space_t space, unw_caching_policy_t policy)
{
    /* Cursors cache nothing, which meets every policy. */
    (void)space;
    return (unsigned)policy <= UNW_CACHE_PER_THREAD ? UNW_ESUCCESS : -UNW_EINVAL;
}
#endif
