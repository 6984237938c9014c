/* The search of .ARM.exidx, inline for a backtrace that misses the cache. */
#ifndef UNSPOOL_EXIDX_SEARCH_H
#define UNSPOOL_EXIDX_SEARCH_H

#include "../../core/index.h"
#include "ehabi.h"

UNSPOOL_INLINE unspool_word unspool_exidx_code(unspool_word entry)
{
    return unspool_arch_code_address(unspool_prel31(entry));
}

/* An entry holds its code's distance in 31 bits, so addresses are compared doubled, which is right
 * within 1 GiB. */
UNSPOOL_INLINE unspool_word unspool_exidx_beyond(unspool_word address)
{
    return 2 * (address | 1) + 1;
}

UNSPOOL_INLINE bool unspool_exidx_is_before(unspool_word entry, unspool_word beyond)
{
    return (int32_t)(2 * (unspool_load32(entry) + entry) - beyond) < 0;
}

/* The last entry that starts at or before `address`, or the first, of an index that has one. */
UNSPOOL_INLINE unspool_word unspool_exidx_entry_for(struct unspool_exidx index,
                                                    unspool_word address)
{
    unspool_word count = (index.end - index.start) / UNSPOOL_EXIDX_ENTRY_SIZE;
    unspool_word entry = index.start;
    unspool_word beyond = unspool_exidx_beyond(address);
    UNSPOOL_SEARCH(entry, count, UNSPOOL_EXIDX_ENTRY_SIZE, probe,
                   unspool_exidx_is_before(probe, beyond));
    return entry;
}

#endif
