/* How the files behind debug_info.h work together. */
#ifndef TOOLS_DEBUG_PARTS_H
#define TOOLS_DEBUG_PARTS_H

#include <elfutils/libdw.h>

#include "debug_info.h"

/* Rows without a gap: `count` of them, from index `first`. */
struct debug_sequence {
    uint64_t start, end;
    guint first, count;
    unsigned first_line;
};

/* A row as the line program gives it. It ends where the next begins. */
struct debug_line {
    uint64_t start;
    uint32_t file, line;
};

struct debug_unit {
    Dwarf_Die die;
    GArray *rows;       /* struct debug_row by address; NULL until the unit is read */
    GPtrArray *inlined; /* what the rows point to */
};

struct debug_info {
    const struct elf_file *elf;
    Dwarf *dwarf;
    const uint8_t *line_section;
    size_t line_section_size;
    GArray *functions, *units, *unit_ranges;
    GHashTable *names;
    GStringChunk *strings;
};

/* Orders structs that begin with an address. */
gint debug_by_start(gconstpointer left, gconstpointer right);

/* How many of such structs, which are in order, start at or before `address`. */
guint debug_count_through(GArray *sorted, uint64_t address);

/* DWARF keeps the mode bit in some addresses of Thumb and MIPS16 code. */
uint64_t debug_code_address(const struct debug_info *info, uint64_t address);
bool debug_is_code(const struct debug_info *info, uint64_t address);

GArray *debug_read_functions(const struct elf_file *elf);

/* Runs the line program at `offset`, appending what it gives up to any damage. */
void debug_read_lines(const struct debug_info *info, uint64_t offset, GArray *sequences,
                      GArray *lines);

void debug_read_unit(struct debug_info *info, struct debug_unit *unit);

#endif
