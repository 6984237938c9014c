#include "packed.h"

unspool_word unspool_packed_find_region(unspool_word address)
{
    unspool_word table = unspool_packed_address();
    enum unspool_stop state = unspool_packed_state(table);
    if (state != UNSPOOL_OK)
        return state;

    uint32_t offset = 0;
    unspool_word at;
    uint32_t left; /* after the region's fields */
    uint32_t next = UNSPOOL_HEADER(table, first_region);
    do {
        if (next <= offset)
            return UNSPOOL_UNKNOWN_CODE;
        offset = next;
        if (__builtin_sub_overflow(unspool_packed_room() - UNSPOOL_PACKED_INDEX_AT, offset,
                                   &left) ||
            offset % UNSPOOL_WORD != 0)
            return UNSPOOL_BAD_TABLE;
        at = table + offset;
        next = UNSPOOL_REGION(at, next);
    } while (address - unspool_region_start(at) >= unspool_region_size(at));

    unspool_word page_bits = 16 - unspool_region_key_shift(at);
    bool fits = page_bits <= 16 && (unspool_region_size(at) - 1) >> page_bits < left / 2 &&
                unspool_region_reach(at) <= offset / 2 &&
                ~unspool_region_step_mask(at) < offset / 4 &&
                UNSPOOL_REGION(at, last_row) == UNSPOOL_PACKED_LAST_ROW;
    return fits ? at : UNSPOOL_BAD_TABLE;
}
