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

UNSPOOL_SMALL bool unspool_part_open(struct unspool_part *part, size_t field)
{
    unspool_word table = unspool_packed_address();
    if (table == 0 || unspool_packed_state(table) != UNSPOOL_OK)
        return false;
    uint32_t room = unspool_packed_room();
    if (room < sizeof(struct unspool_packed_header))
        return false;
    uint32_t offset = unspool_load32(table + (unspool_word)field);
    part->start = table + offset;
    part->end = table + room;
    return offset % UNSPOOL_WORD == 0 && offset - 1 < room - sizeof(struct unspool_packed_part);
}

UNSPOOL_SMALL UNSPOOL_NOINLINE unspool_word unspool_part_number(struct unspool_part *part)
{
    unspool_word value = 0;
    while (part->at != part->end) {
        unsigned byte = unspool_load8(part->at++);
        value = (value << 7) + byte;
        if (byte < 0x80)
            break;
        value -= 0x80;
    }
    return value;
}

UNSPOOL_INLINE uint32_t next_signed(struct unspool_part *part)
{
    uint32_t number = (uint32_t)unspool_part_number(part);
    return number >> 1 ^ -(number & 1);
}

UNSPOOL_INLINE void seek(struct unspool_part *part, unspool_word offset)
{
    part->at = part->start + unspool_least(offset, part->end - part->start);
}

UNSPOOL_SMALL UNSPOOL_NOINLINE unspool_word unspool_part_number_at(struct unspool_part *part,
                                                                   unspool_word offset)
{
    seek(part, offset);
    return unspool_part_number(part);
}

UNSPOOL_INLINE unsigned shift_of(const struct unspool_part *part)
{
    return UNSPOOL_PART(part, shift) & 31;
}

/* Moves to the block that holds `address`, and returns how many units into it that lies. If there
 * is no such block, moves to the end. */
UNSPOOL_SMALL static unspool_word find_block(struct unspool_part *part, size_t field,
                                             unspool_word address)
{
    bool exists = unspool_part_open(part, field);
    part->at = part->end;
    if (!exists)
        return 0;
    unspool_word starts = part->start + (unspool_word)sizeof(struct unspool_packed_part);
    unspool_word blocks = UNSPOOL_PART(part, blocks);
    /* Simpler than the exact bound, and met by padding if need be. */
    if (blocks >= (part->end - starts) / (2 * UNSPOOL_WORD))
        return 0;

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
        return 0;
    seek(part, unspool_load32(starts + (blocks + 1) * UNSPOOL_WORD + block * 4));
    return (address - unspool_load_word(starts + block * UNSPOOL_WORD)) >> shift_of(part);
}

UNSPOOL_INLINE void find_function(struct unspool_part *part, unspool_word address,
                                  struct unspool_location *location)
{
    unspool_word distance = find_block(part, UNSPOOL_NAMES, address);
    while (part->at != part->end) {
        unspool_word length = unspool_part_number(part);
        unspool_word text = part->at;
        unspool_word count = unspool_part_number(part);
        if (distance < length) {
            if (count > 0) {
                location->start = ((address >> shift_of(part)) - distance) << shift_of(part);
                location->function = (uint32_t)(text - part->start);
            }
            return;
        }
        distance -= length;
        part->at += unspool_least(count, part->end - part->at);
    }
}

/* False if the address has no row. */
UNSPOOL_INLINE bool find_row(struct unspool_part *part, unspool_word address, struct row *row)
{
    unspool_word distance = find_block(part, UNSPOOL_LINES, address);
    struct row other = *row;
    while (part->at != part->end) {
        unsigned byte = unspool_load8(part->at++);
        unsigned change = byte >> UNSPOOL_LENGTH_BITS;
        unspool_word last = byte & UNSPOOL_LONG_LENGTH;
        if (last == UNSPOOL_LONG_LENGTH)
            last += unspool_part_number(part);

        if (change < UNSPOOL_ROW_GAP) {
            row->line += change - UNSPOOL_LINE_BIAS;
        } else if (change > UNSPOOL_ROW_GAP) {
            if (change > UNSPOOL_ROW_LINE) {
                struct row left = *row;
                if (change == UNSPOOL_ROW_SCOPE)
                    row->scope += next_signed(part);
                else
                    *row = other;
                other = left;
            }
            row->line += next_signed(part);
        }
        if (distance <= last)
            return change != UNSPOOL_ROW_GAP;
        distance -= last + 1;
    }
    return false;
}

/* A scope is a file and how far back its caller's scope lies. If it has one, the inlined function
 * and the line of the call follow. */
UNSPOOL_INLINE void follow_scopes(struct unspool_part *part, struct row row, unsigned level,
                                  struct unspool_location *location)
{
    for (unsigned count = 0; count <= UNSPOOL_MAX_INLINED; count++) {
        location->inlined = count;
        uint32_t file =
            (uint32_t)unspool_part_number_at(part, UNSPOOL_PART(part, side) + row.scope);
        if (count <= level) {
            location->file = file;
            location->line = row.line;
        }
        uint32_t back = (uint32_t)unspool_part_number(part);
        if (back == 0)
            return;
        row.scope -= back;
        uint32_t function = (uint32_t)unspool_part_number(part);
        if (count == level)
            location->function = function;
        row.line = (uint32_t)unspool_part_number(part);
    }
}

UNSPOOL_SMALL bool unspool_locate(uintptr_t address, unsigned level,
                                  struct unspool_location *location)
{
    struct unspool_part part;
    struct row row = {0, 0};
    part.end = 0;
    location->start = 0;
    location->function = 0;
    location->file = 0;
    location->line = 0;
    location->inlined = 0;
    unspool_word code = unspool_arch_code_address((unspool_word)address);
    find_function(&part, code, location);
    if (find_row(&part, code, &row))
        follow_scopes(&part, row, level, location);
    return (location->function | location->file) != 0;
}
