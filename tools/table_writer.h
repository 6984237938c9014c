/* Builds a table in the target's byte order. */
#ifndef TOOLS_TABLE_WRITER_H
#define TOOLS_TABLE_WRITER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct table_writer {
    GByteArray *bytes;
    bool is_big_endian;
};

/* Each returns the offset at which it wrote. */
uint32_t table_append(struct table_writer *table, uint64_t value, unsigned size);
uint32_t table_append_zeros(struct table_writer *table, size_t count);

/* Pads with zeros to a multiple of `alignment`, and returns the new end. */
uint32_t table_align(struct table_writer *table, unsigned alignment);

void table_set(struct table_writer *table, uint32_t offset, uint64_t value, unsigned size);

/* Sets a field of the `struct type` that starts at `offset`. */
#define TABLE_SET_FIELD(table, offset, type, field, value)                                         \
    table_set(table, (offset) + (uint32_t)offsetof(struct type, field), value,                     \
              sizeof(((struct type *)0)->field))

#endif
