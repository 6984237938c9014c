#include "packed.h"

unspool_word unspool_packed_find_region(unspool_word address)
{
    unspool_word table = unspool_packed_address();
    enum unspool_stop state = unspool_packed_state(table);
    if (state != UNSPOOL_OK)
        return state;

    uint32_t last = unspool_packed_room() - UNSPOOL_PACKED_INDEX_AT;
    uint32_t offset = UNSPOOL_HEADER(table, first_region);
    unspool_word at;
    for (;;) {
        if (offset > last || offset % UNSPOOL_WORD != 0)
            return UNSPOOL_BAD_TABLE;
        at = table + offset;
        if (address - unspool_region_start(at) < unspool_region_size(at))
            break;
        uint32_t next = UNSPOOL_REGION(at, next);
        if (next <= offset)
            return UNSPOOL_UNKNOWN_CODE;
        offset = next;
    }

    unspool_word page_bits = 16 - unspool_region_key_shift(at);
    bool fits =
        page_bits <= 16 && (unspool_region_size(at) - 1) >> page_bits < (last - offset) / 2 &&
        unspool_region_reach(at) <= offset / 2 && ~unspool_region_step_mask(at) < offset / 4 &&
        UNSPOOL_REGION(at, last_row) == UNSPOOL_PACKED_LAST_ROW;
    return fits ? at : UNSPOOL_BAD_TABLE;
}
