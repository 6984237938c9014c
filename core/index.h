/* What the linkers' sorted indexes have in common: .eh_frame_hdr and .ARM.exidx both list where
 * functions start, and neither says where the code ends. */
#ifndef UNSPOOL_INDEX_H
#define UNSPOOL_INDEX_H

#include "frame.h"

/* Leaves `entry` at the last of `count` entries, `size` bytes each, for which `at_or_before`
 * holds, or at the first. `at_or_before` is an expression in `probe`. */
#define UNSPOOL_SEARCH(entry, count, size, probe, at_or_before)                                    \
    do {                                                                                           \
        unspool_word stride_ = unspool_floor_power_of_two(count);                                  \
        unspool_word probe = (entry) + ((count)-stride_) * (size);                                 \
        if (at_or_before)                                                                          \
            (entry) = probe;                                                                       \
        while (unspool_halve(&stride_)) {                                                          \
            probe = (entry) + stride_ * (size);                                                    \
            if (at_or_before)                                                                      \
                (entry) = probe;                                                                   \
        }                                                                                          \
    } while (0)

/* Hiding that it is positive lets the shift itself set the flags. Otherwise GCC tests the old
 * value, which costs more instructions in each round. */
UNSPOOL_INLINE bool unspool_halve(unspool_word *stride)
{
    __asm__("" : "+r"(*stride));
    *stride = (unspool_word)((unspool_signed)*stride >> 1);
    return *stride != 0;
}

UNSPOOL_INLINE unspool_word unspool_floor_power_of_two(unspool_word count)
{
    return UNSPOOL_BIT(31 - __builtin_clz((uint32_t)count));
}

enum {
    /* A longer stretch without an entry is taken for the space between two memories. */
    UNSPOOL_LONGEST_GAP = 1 << 20,
    /* How far code is trusted to go on where the index cannot tell. */
    UNSPOOL_EDGE_OF_CODE = 1 << 12
};

/* Where the code that begins at `start` can be trusted to end: at the next entry's, or at the
 * index itself, which linker scripts put after the code. 0 if neither is near. */
UNSPOOL_INLINE unspool_word unspool_stretch_end(unspool_word start, unspool_word next,
                                                unspool_word index)
{
    if (UNSPOOL_LIKELY(next - start - 1 < UNSPOOL_LONGEST_GAP))
        return next;
    return index - start - 1 < UNSPOOL_LONGEST_GAP ? index : 0;
}

/* Why a frame at `pc`, which no entry describes, ends the walk. `start` and `next` are where the
 * entries before and after it begin; where there is none, any address far away. */
enum unspool_stop unspool_undescribed(unspool_word pc, bool interrupted, unspool_word start,
                                      unspool_word next, unspool_word index);

#endif
