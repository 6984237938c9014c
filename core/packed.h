/* Looks up steps in the packed table. */
#ifndef UNSPOOL_PACKED_H
#define UNSPOOL_PACKED_H

#include "memory.h"
#include "packed_format.h"
#include "step.h"

#define UNSPOOL_PACKED_FIELD(type, address, field)                                                 \
    (sizeof(((struct type *)0)->field) == 1                                                        \
         ? unspool_load8((address) + offsetof(struct type, field))                                 \
     : sizeof(((struct type *)0)->field) == 2                                                      \
         ? unspool_load16((address) + offsetof(struct type, field))                                \
         : unspool_load32((address) + offsetof(struct type, field)))
#define UNSPOOL_HEADER(table, field) UNSPOOL_PACKED_FIELD(unspool_packed_header, table, field)
#define UNSPOOL_REGION(region, field) UNSPOOL_PACKED_FIELD(unspool_packed_region, region, field)

/* The low word of a 64-bit field. */
UNSPOOL_INLINE unspool_word unspool_packed_word(unspool_word address)
{
    return unspool_load_word(address + (UNSPOOL_BIG_ENDIAN ? 8 - UNSPOOL_WORD : 0));
}

/* Whether the firmware's table can be read. */
UNSPOOL_INLINE enum unspool_stop unspool_packed_state(void)
{
    uint32_t version = UNSPOOL_HEADER(unspool_packed_address(), version);
    if (UNSPOOL_LIKELY(version == UNSPOOL_PACKED_VERSION))
        return UNSPOOL_OK;
    return version == 0 ? UNSPOOL_NOT_PACKED : UNSPOOL_TABLE_VERSION;
}

/* Finds the region that holds `address`, and checks that it lies inside the table. */
enum unspool_stop unspool_packed_find_region(unspool_word address, unspool_word *region);

UNSPOOL_INLINE unspool_word unspool_region_start(unspool_word region)
{
    return unspool_packed_word(region + offsetof(struct unspool_packed_region, start));
}

/* The number of the step at `offset` into the region's code. False if the table is damaged. */
UNSPOOL_INLINE bool unspool_region_lookup(unspool_word region, unspool_word offset,
                                          unspool_word *number)
{
    unspool_word page = offset >> (UNSPOOL_REGION(region, page_bits) & 31);
    unspool_word position = unspool_load16(region + UNSPOOL_PACKED_INDEX_AT + 2 * page);
    if (UNSPOOL_UNLIKELY(position >= UNSPOOL_REGION(region, row_end)))
        return false;

    unspool_word mask = UNSPOOL_REGION(region, offset_mask);
    unspool_word key = offset << (UNSPOOL_REGION(region, key_shift) & 31) & mask;
    unspool_word at = region + 2 * position;
    unspool_word row = unspool_load16(at);
    while (row < key)
        row = unspool_load16(at += 2);
    *number = row & ~mask;
    return *number < UNSPOOL_REGION(region, step_count);
}

UNSPOOL_INLINE unspool_step unspool_region_step(unspool_word region, unspool_word number)
{
    return unspool_load32(region - 4 - 4 * number);
}

/* As unspool_finder. */
enum unspool_stop unspool_packed_find(unspool_word pc, bool interrupted, struct unspool_rule *rule);

#endif
