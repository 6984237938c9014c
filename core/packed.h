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
UNSPOOL_INLINE enum unspool_stop unspool_packed_state(unspool_word table)
{
    uint32_t version = UNSPOOL_HEADER(table, version);
    if (UNSPOOL_LIKELY(version == UNSPOOL_PACKED_VERSION))
        return UNSPOOL_OK;
    return version == 0 ? UNSPOOL_NOT_PACKED : UNSPOOL_TABLE_VERSION;
}

/* The address of the region that holds `address`, checked to lie inside the table; or a stop
 * reason, which is smaller than any. */
unspool_word unspool_packed_find_region(unspool_word address);

/* A region that has been found. With registers to spare, a loop keeps all of it in them; otherwise
 * loading a field from the table is no slower than loading it from the stack. */
struct unspool_region {
    unspool_word at, start;
#if UNSPOOL_COLUMNS > 16
    unspool_word size, reach, step_mask, key_shift;
#define UNSPOOL_REGION_FIELD(region, field) ((region)->field)
#else
#define UNSPOOL_REGION_FIELD(region, field) unspool_region_##field((region)->at)
#endif
};

#define UNSPOOL_FIELD_READER(field, type)                                                          \
    UNSPOOL_INLINE unspool_word unspool_region_##field(unspool_word at)                            \
    {                                                                                              \
        return (unspool_word)(type)UNSPOOL_REGION(at, field);                                      \
    }

UNSPOOL_FIELD_READER(size, uint32_t)
UNSPOOL_FIELD_READER(reach, uint16_t)
UNSPOOL_FIELD_READER(step_mask, int16_t)
UNSPOOL_FIELD_READER(key_shift, uint16_t)

UNSPOOL_INLINE unspool_word unspool_region_start(unspool_word at)
{
    return unspool_packed_word(at + offsetof(struct unspool_packed_region, start));
}

UNSPOOL_INLINE enum unspool_stop unspool_region_open(struct unspool_region *region,
                                                     unspool_word address)
{
    unspool_word at = unspool_packed_find_region(address);
    region->at = at;
    if (at < sizeof(struct unspool_packed_header)) {
        if ((enum unspool_stop)at == UNSPOOL_OK)
            __builtin_unreachable();
        return (enum unspool_stop)at;
    }
#if UNSPOOL_COLUMNS > 16
    *region = (struct unspool_region){at,
                                      unspool_region_start(at),
                                      unspool_region_size(at),
                                      unspool_region_reach(at),
                                      unspool_region_step_mask(at),
                                      unspool_region_key_shift(at)};
#else
    region->start = unspool_region_start(at);
#endif
    return UNSPOOL_OK;
}

/* The offset of the instruction at `address` into the region's code. */
UNSPOOL_INLINE unspool_word unspool_region_offset(const struct unspool_region *region,
                                                  unspool_word address)
{
    /* Where flash is tightest, loading it again is less code than keeping it. */
    unspool_word start = UNSPOOL_RULES_ARE_RARE ? unspool_region_start(region->at) : region->start;
    return (address & -UNSPOOL_BIT(UNSPOOL_CODE_ALIGN_BITS)) - start;
}

/* The number of the step at an `offset` inside the region. A damaged table gives a wrong one, but
 * none that lies outside it. */
UNSPOOL_INLINE unspool_word unspool_region_lookup(const struct unspool_region *region,
                                                  unspool_word offset)
{
    /* The page is in the high half, and in the low half the place within it, as in a row. */
    uint32_t key = (uint32_t)offset << UNSPOOL_REGION_FIELD(region, key_shift);
    unspool_word back =
        unspool_load16(region->at + 2 * (unspool_word)(key >> 16) + UNSPOOL_PACKED_INDEX_AT);
    if (UNSPOOL_UNLIKELY(back > UNSPOOL_REGION_FIELD(region, reach))) {
        back = 0;
        if (!UNSPOOL_RULES_ARE_RARE)
            __asm__ volatile(""); /* a branch that is never taken is shorter than a select */
    }

    unspool_word at = region->at - 2 * back;
    unspool_word row;
    do {
        row = unspool_load16(at);
        at += 2;
    } while (row < (uint16_t)key);
    return row | UNSPOOL_REGION_FIELD(region, step_mask);
}

UNSPOOL_INLINE unspool_step unspool_region_step(const struct unspool_region *region,
                                                unspool_word number)
{
    return unspool_load32(region->at + 4 * number);
}

/* As unspool_finder. */
enum unspool_stop unspool_packed_find(unspool_word pc, bool interrupted, struct unspool_rule *rule);

#endif
