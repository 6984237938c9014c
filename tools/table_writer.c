#include "table_writer.h"

#include <string.h>

uint32_t table_append_zeros(struct table_writer *table, size_t count)
{
    uint32_t offset = table->bytes->len;
    g_byte_array_set_size(table->bytes, offset + (guint)count);
    if (count > 0)
        memset(table->bytes->data + offset, 0, count);
    return offset;
}

uint32_t table_append(struct table_writer *table, uint64_t value, unsigned size)
{
    uint32_t offset = table_append_zeros(table, size);
    table_set(table, offset, value, size);
    return offset;
}

uint32_t table_align(struct table_writer *table, unsigned alignment)
{
    table_append_zeros(table, -table->bytes->len % alignment);
    return table->bytes->len;
}

void table_set(struct table_writer *table, uint32_t offset, uint64_t value, unsigned size)
{
    for (unsigned i = 0; i < size; i++, value >>= 8)
        table->bytes->data[offset + (table->is_big_endian ? size - 1 - i : i)] = (uint8_t)value;
}
