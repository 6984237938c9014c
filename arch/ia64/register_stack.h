/* The register stack, as a flush has left it in the backing store.
 *
 * Every 64th word of a backing store holds the NaT bits of the 63 registers before it. A frame
 * describes a store in three columns:
 *
 *     top     registers from here on were never written to it
 *     rnat    the NaT bits whose word would lie at or above `top`
 *     moved   0; or, after a switch of stores, where the next store holds those registers
 *
 * A frame's bsp counts in the first store. Leaving a function that switched adds a new first. */
#ifndef UNSPOOL_IA64_REGISTER_STACK_H
#define UNSPOOL_IA64_REGISTER_STACK_H

#include "../../core/memory.h"
#include "places.h"

enum {
    UNSPOOL_IA64_TOP,
    UNSPOOL_IA64_TOP_RNAT,
    UNSPOOL_IA64_MOVED,
    UNSPOOL_IA64_STORE_COLUMNS
};

enum {
    UNSPOOL_IA64_GROUP = 63,
    UNSPOOL_IA64_NAT_WORD = UNSPOOL_IA64_GROUP * 8,
    UNSPOOL_IA64_LARGEST_FRAME = 96,
    UNSPOOL_IA64_MOST_DIRTY_BYTES = 1 << 14 /* what ar.rsc can describe */
};

/* The fields of a frame marker. */
UNSPOOL_INLINE unspool_word unspool_ia64_frame_size(unspool_word cfm)
{
    return cfm % 128;
}

UNSPOOL_INLINE unspool_word unspool_ia64_locals(unspool_word cfm)
{
    return (cfm >> 7) % 128;
}

UNSPOOL_INLINE unspool_word unspool_ia64_rotating(unspool_word cfm)
{
    return (cfm >> 14) % 16 * 8;
}

UNSPOOL_INLINE unspool_word unspool_ia64_gr_rotation(unspool_word cfm)
{
    return (cfm >> 18) % 128;
}

UNSPOOL_INLINE unspool_word unspool_ia64_pr_rotation(unspool_word cfm)
{
    return (cfm >> 32) % 64;
}

UNSPOOL_INLINE bool unspool_ia64_is_marker(unspool_word cfm)
{
    return unspool_ia64_frame_size(cfm) <= UNSPOOL_IA64_LARGEST_FRAME &&
           unspool_ia64_locals(cfm) <= unspool_ia64_frame_size(cfm);
}

/* Which bit of a NaT collection belongs to the word at `address`. */
UNSPOOL_INLINE unspool_word unspool_ia64_nat_bit(unspool_word address)
{
    return address / 8 % 64;
}

/* The address `count` registers after, or before, the one at `address`. */
UNSPOOL_INLINE unspool_word unspool_ia64_after(unspool_word address, unspool_word count)
{
    unspool_word bit = unspool_ia64_nat_bit(address) + count;
    for (; UNSPOOL_UNLIKELY(bit >= UNSPOOL_IA64_GROUP); bit -= UNSPOOL_IA64_GROUP)
        count++;
    return address + 8 * count;
}

UNSPOOL_INLINE unspool_word unspool_ia64_before(unspool_word address, unspool_word count)
{
    unspool_signed bit = (unspool_signed)(unspool_ia64_nat_bit(address) - count);
    for (; UNSPOOL_UNLIKELY(bit < 0); bit += UNSPOOL_IA64_GROUP)
        count++;
    return address - 8 * count;
}

UNSPOOL_INLINE unspool_word unspool_ia64_registers_between(unspool_word from, unspool_word to)
{
    unspool_word words = (to - from) / 8;
    return words - (unspool_ia64_nat_bit(from) + words) / 64;
}

/* A general register with its NaT bit. */
struct unspool_ia64_value {
    unspool_word bits;
    unspool_word nat; /* 0 or 1 */
};

/* Where a stacked register is. Its NaT bit is in `rnat_column`, or in memory if that is 0. */
struct unspool_ia64_home {
    unspool_word address;
    unsigned rnat_column;
};

/* For the register that the frame's own store would hold at `address`. On success, the home and
 * its NaT bit can be read. */
enum unspool_stop unspool_ia64_find_home(const struct unspool_frame *frame, unspool_word address,
                                         struct unspool_ia64_home *home);

/* That address for r32 and above, after rotation; 0 if the frame has no such register. */
unspool_word unspool_ia64_stacked_address(const struct unspool_frame *frame, unsigned number);

enum unspool_stop unspool_ia64_read_stacked(const struct unspool_frame *frame, unspool_word address,
                                            struct unspool_ia64_value *value);

/* Makes the store that a function has switched from the frame's first. `moved` is where the
 * registers above `top` are. */
void unspool_ia64_add_store(struct unspool_frame *frame, unspool_word top, unspool_word rnat,
                            unspool_word moved);

#endif
