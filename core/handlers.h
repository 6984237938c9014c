/* Looks up return addresses in the packed table's handlers. Device only. */
#ifndef UNSPOOL_HANDLERS_H
#define UNSPOOL_HANDLERS_H

#include "handlers_format.h"
#include "packed.h"
#include "shape.h"

typedef const struct unspool_handlers_region unspool_handlers_region;

UNSPOOL_INLINE const void *unspool_in_table(uint32_t offset)
{
    return (const void *)(unspool_packed_address() + offset);
}

/* NULL if the table is not packed, or was packed without them. */
UNSPOOL_INLINE const struct unspool_handlers *unspool_own_handlers(void)
{
    unspool_word table = unspool_packed_address();
    uint32_t offset =
        unspool_packed_state(table) == UNSPOOL_OK ? UNSPOOL_HEADER(table, handlers) : 0;
    return offset ? (const void *)(table + offset) : NULL;
}

UNSPOOL_INLINE const void *unspool_record_at(unspool_handlers_region *region, unspool_word record)
{
    return (const char *)region - record;
}

/* The region that holds the return address `pc`, or NULL. */
unspool_handlers_region *unspool_find_handlers_region(unspool_word pc);

/* The record for a return address; 0 if it needs its whole rule. `*region` is the one to try first,
 * and is left at the one that holds the record. */
UNSPOOL_INLINE unspool_word unspool_find_record(unspool_handlers_region **region, unspool_word pc)
{
    unspool_word address = unspool_arch_code_address(pc);
    unspool_word offset = address - (*region)->start;
    if (UNSPOOL_UNLIKELY(offset >= (*region)->size)) {
        unspool_handlers_region *other = unspool_find_handlers_region(address);
        if (!other)
            return 0;
        *region = other;
        offset = address - other->start;
    }
    const struct unspool_handlers_row *row =
        (const void *)((const char *)*region +
                       (*region)->pages[offset >> UNSPOOL_HANDLERS_PAGE_BITS]);
    while (row->last < (uint16_t)offset)
        row++;
    return row->record;
}

UNSPOOL_INLINE const struct unspool_landing *unspool_landing_of(unspool_handlers_region *region,
                                                                unspool_word record)
{
    return unspool_record_at(region, record - UNSPOOL_ROW_LANDS);
}

/* As unspool_find_record(), for the shape alone; NULL if there is none. */
UNSPOOL_INLINE const struct unspool_shape *unspool_find_shape(unspool_handlers_region **region,
                                                              unspool_word pc)
{
    unspool_word record = unspool_find_record(region, pc);
    if (record & UNSPOOL_ROW_LANDS)
        record = unspool_landing_of(*region, record)->shape;
    return UNSPOOL_LIKELY(record != 0) ? unspool_record_at(*region, record) : NULL;
}

#endif
