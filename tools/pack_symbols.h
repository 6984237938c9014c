/* The names and lines of a packed table: core/symbols_format.h. */
#ifndef TOOLS_PACK_SYMBOLS_H
#define TOOLS_PACK_SYMBOLS_H

#include "elf_file.h"
#include "table_writer.h"

/* Appends the parts to a table that has its header, and a line on each to `costs`. */
void pack_symbols(const struct elf_file *elf, bool with_lines, struct table_writer *table,
                  GString *costs);

#endif
