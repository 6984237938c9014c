/* What the encoders behind pack_symbols.h share. */
#ifndef TOOLS_PACK_PARTS_H
#define TOOLS_PACK_PARTS_H

#include "../core/symbols_format.h"
#include "debug_info.h"
#include "table_writer.h"

/* ---- A part, and its index of blocks ---- */

struct part {
    struct table_writer writer;
    unsigned word_size, shift;
    guint blocks, per_block;
    guint stretches;  /* written so far */
    uint64_t address; /* that they have reached */
};

/* `alignment` is all the stretches' addresses and sizes, ORed. */
void part_open(struct part *part, const struct elf_file *elf, guint stretches, guint per_block,
               uint64_t alignment);

/* Call before writing each stretch, gaps included. True if it starts a block. */
bool part_add_stretch(struct part *part, uint64_t start, uint64_t end);

/* Appends the part to the table, frees it, and returns its offset. */
uint32_t part_close(struct part *part, struct table_writer *table);

void append_uleb(GByteArray *bytes, uint64_t value);
void append_sleb(GByteArray *bytes, int64_t value);

/* ---- Texts, compressed together ---- */

struct texts;

struct texts *texts_new(void);
void texts_free(struct texts *texts);

/* Add every text, then compress, which appends the pairs to `bytes`, then write. */
void texts_add(struct texts *texts, const char *text);
void texts_compress(struct texts *texts, GByteArray *bytes);
void texts_write(struct texts *texts, const char *text, GByteArray *bytes);
void texts_write_the_rest(struct texts *texts, GByteArray *bytes);

/* Where the text was first written. */
uint32_t texts_offset(const struct texts *texts, const char *text);

/* ---- The encoders ---- */

void write_names(struct part *part, const struct elf_file *elf, struct debug_info *info,
                 struct texts *texts);

void add_texts_of_lines(struct debug_info *info, const GPtrArray *rows, struct texts *texts);
void write_lines(struct part *part, const struct elf_file *elf, struct debug_info *info,
                 const GPtrArray *rows, const struct texts *texts);

#endif
