/* From an address to its function, line and inlined calls. */
#include "symbols.h"

#ifndef UNSPOOL_SNAPSHOT
/* Firmware without a table may ask too, and learns nothing. */
#pragma weak unspool_table
#pragma weak unspool_table_room
#endif

struct row {
    uint32_t scope, line;
};

UNSPOOL_SMALL bool unspool_open_part(size_t field, struct unspool_bytes *part)
{
    unspool_word table = unspool_packed_address();
    if (table == 0 || unspool_packed_state(table) != UNSPOOL_OK)
        return false;
    uint32_t room = unspool_packed_room();
    if (room < sizeof(struct unspool_packed_header))
        return false;
    uint32_t offset = unspool_load32(table + (unspool_word)field);
    part->at = table + offset;
    part->end = table + room;
    return offset % UNSPOOL_WORD == 0 && offset - 1 < room - sizeof(struct unspool_packed_part);
}

UNSPOOL_NOINLINE void unspool_seek(struct unspool_bytes *bytes, const struct unspool_bytes *part,
                                   unspool_word offset)
{
    bytes->end = part->end;
    bytes->at = offset < part->end - part->at ? part->at + offset : part->end;
}

/* A place in a block, and how far on from there the address lies. */
struct search {
    struct unspool_bytes bytes, part;
    unspool_word distance;
    unsigned shift;
};

UNSPOOL_SMALL static bool find_block(struct search *search, size_t field, unspool_word address)
{
    struct unspool_bytes *part = &search->part;
    if (!unspool_open_part(field, part))
        return false;
    unspool_word starts = part->at + (unspool_word)sizeof(struct unspool_packed_part);
    unspool_word blocks = UNSPOOL_PART(part, blocks);
    /* Simpler than the exact bound, and met by padding if need be. */
    if (blocks >= (part->end - starts) / (2 * UNSPOOL_WORD))
        return false;

    unspool_word after = 0;
    for (unspool_word high = blocks + 1; after < high;) {
        unspool_word middle = (after + high) / 2;
        if (unspool_load_word(starts + middle * UNSPOOL_WORD) <= address)
            after = middle + 1;
        else
            high = middle;
    }
    unspool_word block = after - 1;
    if (block >= blocks)
        return false;
    search->distance = address - unspool_load_word(starts + block * UNSPOOL_WORD);
    search->shift = UNSPOOL_PART(part, shift) & 31;
    unspool_seek(&search->bytes, part,
                 unspool_load32(starts + (blocks + 1) * UNSPOOL_WORD + block * 4));
    return true;
}

/* Passes a stretch of code, unless the address lies in it. */
UNSPOOL_INLINE bool lies_within(struct search *search, unspool_word units)
{
    if (search->distance >> search->shift < units)
        return true;
    search->distance -= units << search->shift;
    return false;
}

UNSPOOL_INLINE void find_function(unspool_word address, struct unspool_location *location)
{
    struct search search;
    struct unspool_bytes *bytes = &search.bytes;
    if (!find_block(&search, UNSPOOL_NAMES, address))
        return;
    while (bytes->at < bytes->end) {
        unspool_word units = unspool_read_leb(bytes, false);
        unspool_word text = bytes->at;
        unspool_word count = unspool_read_leb(bytes, false);
        if (lies_within(&search, units)) {
            if (count > 0) {
                location->start = address - search.distance;
                location->function = (uint32_t)(text - search.part.at);
            }
            return;
        }
        if (bytes->at + count < bytes->at)
            return;
        bytes->at += count;
    }
}

/* The scope is 0 if there is no row. */
UNSPOOL_INLINE struct row find_row(struct search *search)
{
    struct unspool_bytes *bytes = &search->bytes;
    struct row row = {0, 0};
    struct row other = row;
    while (bytes->at < bytes->end) {
        unsigned byte = unspool_load8(bytes->at++);
        unsigned change = byte >> UNSPOOL_LENGTH_BITS;
        unspool_word units = byte & UNSPOOL_LONG_LENGTH;
        if (units == UNSPOOL_LONG_LENGTH)
            units += unspool_read_leb(bytes, false);

        if (change < UNSPOOL_ROW_GAP) {
            row.line += change - UNSPOOL_LINE_BIAS;
        } else if (change > UNSPOOL_ROW_GAP) {
            if (change < UNSPOOL_ROW_LINE) {
                struct row left = row;
                if (change == UNSPOOL_ROW_SCOPE)
                    row.scope += (uint32_t)unspool_read_leb(bytes, true);
                else
                    row = other;
                other = left;
            }
            if (change != UNSPOOL_ROW_RESUME)
                row.line += (uint32_t)unspool_read_leb(bytes, true);
        }
        if (lies_within(search, units + 1))
            return change == UNSPOOL_ROW_GAP ? (struct row){0, 0} : row;
    }
    return (struct row){0, 0};
}

/* A scope is a file and how far back its caller's scope lies. If it has one, the inlined function
 * and the line of the call follow. */
UNSPOOL_INLINE void find_line(unspool_word address, unsigned level,
                              struct unspool_location *location)
{
    struct search search;
    struct unspool_bytes *bytes = &search.bytes;
    if (!find_block(&search, UNSPOOL_LINES, address))
        return;
    struct row row = find_row(&search);
    for (unsigned count = 0; row.scope != 0 && count <= UNSPOOL_MAX_INLINED; count++) {
        unspool_seek(bytes, &search.part, UNSPOOL_PART(&search.part, side) + row.scope);
        location->inlined = count;
        uint32_t file = (uint32_t)unspool_read_leb(bytes, false);
        if (count <= level) {
            location->file = file;
            location->line = row.line;
        }
        uint32_t back = (uint32_t)unspool_read_leb(bytes, false);
        if (back == 0)
            return;
        uint32_t function = (uint32_t)unspool_read_leb(bytes, false);
        if (count == level)
            location->function = function;
        row.line = (uint32_t)unspool_read_leb(bytes, false);
        row.scope -= back;
    }
}

UNSPOOL_SMALL bool unspool_locate(uintptr_t address, unsigned level,
                                  struct unspool_location *location)
{
    location->start = 0;
    location->function = 0;
    location->file = 0;
    location->line = 0;
    location->inlined = 0;
    unspool_word code = unspool_arch_code_address((unspool_word)address);
    find_function(code, location);
    find_line(code, level, location);
    return (location->function | location->file) != 0;
}
