#include "packed.h"

static bool region_fits(unspool_word region, uint32_t offset, uint32_t room)
{
    uint32_t row_end = UNSPOOL_REGION(region, row_end);
    uint32_t last_page =
        (UNSPOOL_REGION(region, size) - 1) >> (UNSPOOL_REGION(region, page_bits) & 31);
    return 4 * UNSPOOL_REGION(region, step_count) <= offset && 2 * row_end <= room - offset &&
           (uint64_t)last_page + UNSPOOL_PACKED_INDEX_AT / 2 < row_end &&
           unspool_load16(region + 2 * row_end - 2) == UNSPOOL_PACKED_LAST_ROW;
}

enum unspool_stop unspool_packed_find_region(unspool_word address, unspool_word *region)
{
    enum unspool_stop state = unspool_packed_state();
    if (state != UNSPOOL_OK)
        return state;
    unspool_word table = unspool_packed_address();
    uint32_t room = unspool_packed_room();
    if (room < sizeof(struct unspool_packed_header))
        return UNSPOOL_BAD_TABLE;

    uint32_t previous = 0;
    uint32_t offset = UNSPOOL_HEADER(table, first_region);
    while (offset > previous) {
        if (offset % UNSPOOL_WORD != 0 || offset > room - UNSPOOL_PACKED_INDEX_AT)
            return UNSPOOL_BAD_TABLE;
        *region = table + offset;
        if (address - unspool_region_start(*region) < UNSPOOL_REGION(*region, size))
            return region_fits(*region, offset, room) ? UNSPOOL_OK : UNSPOOL_BAD_TABLE;
        previous = offset;
        offset = UNSPOOL_REGION(*region, next);
    }
    return UNSPOOL_UNKNOWN_CODE;
}
