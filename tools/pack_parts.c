#include "pack_parts.h"

struct block {
    uint64_t start;
    uint32_t offset;
};

void part_open(struct part *part, const struct elf_file *elf, uint64_t alignment)
{
    *part = (struct part){
        .body = g_byte_array_new(),
        .blocks = g_array_new(FALSE, FALSE, sizeof(struct block)),
        .word_size = elf->word_size,
        .shift = (unsigned)__builtin_ctzll(alignment | 1U << 31),
    };
}

void part_add_block(struct part *part, uint64_t start)
{
    struct block block = {start, part->body->len};
    g_array_append_val(part->blocks, block);
}

uint32_t part_body_offset(const struct part *part)
{
    return (uint32_t)sizeof(struct unspool_packed_part) + part->word_size +
           part->blocks->len * (part->word_size + 4);
}

uint32_t part_close(struct part *part, struct table_writer *table)
{
    const struct block *blocks = (const struct block *)part->blocks->data;
    guint count = part->blocks->len;
    uint32_t body = part_body_offset(part);
    uint32_t offset = table_align(table, part->word_size);
    uint32_t index = table_append_zeros(table, sizeof(struct unspool_packed_part)) +
                     (uint32_t)sizeof(struct unspool_packed_part);
    TABLE_SET_FIELD(table, offset, unspool_packed_part, blocks, count);
    TABLE_SET_FIELD(table, offset, unspool_packed_part, shift, part->shift);
    TABLE_SET_FIELD(table, offset, unspool_packed_part, side, body + part->side);
    for (guint i = 0; i <= count; i++)
        table_append(table, i < count ? blocks[i].start : part->address, part->word_size);
    for (guint i = 0; i < count; i++)
        table_append(table, body + blocks[i].offset, 4);
    g_byte_array_append(table->bytes, part->body->data, part->body->len);

    /* The device expects room for two words a block. */
    uint32_t least = index + 2 * (count + 1) * part->word_size;
    table_append_zeros(table, least - MIN(least, table->bytes->len));
    g_byte_array_unref(part->body);
    g_array_unref(part->blocks);
    return offset;
}

void append_number(GByteArray *bytes, uint64_t value)
{
    uint8_t groups[10];
    uint8_t *first = groups + sizeof groups;
    for (uint8_t more = 0; value > 0 || !more; value >>= 7, more = 0x80)
        *--first = (uint8_t)((value & 0x7f) | more);
    g_byte_array_append(bytes, first, (guint)(groups + sizeof groups - first));
}

void append_difference(GByteArray *bytes, uint32_t from, uint32_t to)
{
    uint32_t difference = to - from;
    append_number(bytes, difference << 1 ^ -(difference >> 31));
}
