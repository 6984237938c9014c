/* What the encoders behind pack_symbols.h share. */
#ifndef TOOLS_PACK_PARTS_H
#define TOOLS_PACK_PARTS_H

#include "../core/symbols_format.h"
#include "debug_info.h"
#include "table_writer.h"

/* ---- A part, and its index of blocks ---- */

struct part {
    GByteArray *body; /* what follows the index */
    GArray *blocks;
    unsigned word_size, shift;
    uint64_t address; /* that the stretches have reached */
    uint32_t side;    /* in the body */
};

/* `alignment` is all the stretches' addresses and sizes, ORed. */
void part_open(struct part *part, const struct elf_file *elf, uint64_t alignment);

/* Starts a block with what is appended next. */
void part_add_block(struct part *part, uint64_t start);

/* The offset of the body in the part, once it has all its blocks. */
uint32_t part_body_offset(const struct part *part);

/* Appends the part to the table, frees it, and returns its offset. */
uint32_t part_close(struct part *part, struct table_writer *table);

void append_number(GByteArray *bytes, uint64_t value);
void append_difference(GByteArray *bytes, uint32_t from, uint32_t to);

/* ---- Texts, compressed together ---- */

struct texts;

struct texts *texts_new(void);
void texts_free(struct texts *texts);

/* Add every text, then compress, which appends the pairs to `bytes`, then write. Later calls
 * take a pointer that texts_add() has had. */
void texts_add(struct texts *texts, const char *text);
void texts_compress(struct texts *texts, GByteArray *bytes);
void texts_write(struct texts *texts, const char *text, GByteArray *bytes);
void texts_write_the_rest(struct texts *texts, GByteArray *bytes, uint32_t offset_of_bytes);

/* Where in its part the text was first written. */
uint32_t texts_offset(const struct texts *texts, const char *text);

/* ---- The encoders ---- */

void write_names(struct part *part, const struct elf_file *elf, struct debug_info *info,
                 struct texts *texts);

/* Appends to a table whose names are at offset `names`. Returns how many symbols it holds. */
guint write_hash_table(const struct elf_file *elf, struct table_writer *table, uint32_t names);

void add_texts_of_lines(struct debug_info *info, const GPtrArray *rows, struct texts *texts);
void write_lines(struct part *part, const struct elf_file *elf, struct debug_info *info,
                 const GPtrArray *rows, const struct texts *texts);

#endif
