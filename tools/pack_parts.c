#include "pack_parts.h"

void part_open(struct part *part, const struct elf_file *elf, guint stretches, guint per_block,
               uint64_t alignment)
{
    *part = (struct part){
        .writer = {g_byte_array_new(), elf->is_big_endian},
        .word_size = elf->word_size,
        .shift = (unsigned)__builtin_ctzll(alignment | 1U << 31),
        .blocks = (stretches + per_block - 1) / per_block,
        .per_block = per_block,
    };
    table_append_zeros(&part->writer, sizeof(struct unspool_packed_part) + part->word_size +
                                          (size_t)part->blocks * (part->word_size + 4));
    TABLE_SET_FIELD(&part->writer, 0, unspool_packed_part, blocks, part->blocks);
    TABLE_SET_FIELD(&part->writer, 0, unspool_packed_part, shift, part->shift);
}

static uint32_t place_of_start(const struct part *part, guint block)
{
    return (uint32_t)sizeof(struct unspool_packed_part) + block * part->word_size;
}

bool part_add_stretch(struct part *part, uint64_t start, uint64_t end)
{
    guint block = part->stretches / part->per_block;
    part->address = end;
    if (part->stretches++ % part->per_block != 0)
        return false;
    table_set(&part->writer, place_of_start(part, block), start, part->word_size);
    table_set(&part->writer, place_of_start(part, part->blocks + 1) + 4 * block,
              part->writer.bytes->len, 4);
    return true;
}

uint32_t part_close(struct part *part, struct table_writer *table)
{
    GByteArray *bytes = part->writer.bytes;
    table_set(&part->writer, place_of_start(part, part->blocks), part->address, part->word_size);
    /* The device expects room for two words a block. */
    uint32_t least = place_of_start(part, 2 * (part->blocks + 1));
    table_append_zeros(&part->writer, least - MIN(least, bytes->len));

    uint32_t offset = table_align(table, part->word_size);
    g_byte_array_append(table->bytes, bytes->data, bytes->len);
    g_byte_array_unref(bytes);
    return offset;
}

static void append_group(GByteArray *bytes, uint64_t value, bool is_last)
{
    uint8_t byte = (uint8_t)((value & 0x7f) | (is_last ? 0 : 0x80));
    g_byte_array_append(bytes, &byte, 1);
}

void append_uleb(GByteArray *bytes, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        append_group(bytes, value, false);
    append_group(bytes, value, true);
}

void append_sleb(GByteArray *bytes, int64_t value)
{
    for (; value < -0x40 || value >= 0x40; value >>= 7)
        append_group(bytes, (uint64_t)value, false);
    append_group(bytes, (uint64_t)value, true);
}
