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
    GArray *rows; /* struct debug_row; NULL until they are asked for */
};

/* A row as the line program gives it. It ends where the next begins. */
struct debug_line {
    uint64_t start;
    uint32_t file, line;
};

struct debug_file {
    const char *name; /* NULL for a number that is not in use */
    uint64_t folder;
    const char *path; /* NULL until it is asked for */
};

struct debug_section {
    const uint8_t *bytes;
    size_t size;
};

/* One range of a function or of an inlined call. */
struct debug_span {
    uint64_t start, end;
    union {
        Dwarf_Die function;
        const struct debug_inlined *call;
    };
};

/* All but `die` is filled in when it is first needed. */
struct debug_unit {
    Dwarf_Die die;
    GArray *lines, *sequences; /* only the live sequences, by address */
    GArray *functions;         /* struct debug_span by address */
    bool has_nested_functions;
    GArray *folders, *files; /* struct debug_file, as the line program numbers them */
};

struct debug_info {
    const struct elf_file *elf;
    Dwarf *dwarf;
    struct debug_section lines, line_strings, general_strings;
    GArray *functions, *units, *unit_ranges;
    GHashTable *names;
    GStringChunk *strings;
    GPtrArray *calls; /* what the rows point to */
};

/* Orders structs that begin with an address. */
gint debug_by_start(gconstpointer left, gconstpointer right);

/* How many of such structs, which are in order, start at or before `address`. */
guint debug_count_through(GArray *sorted, uint64_t address);

/* DWARF keeps the mode bit in some addresses of Thumb and MIPS16 code. */
uint64_t debug_code_address(const struct debug_info *info, uint64_t address);
bool debug_is_code(const struct debug_info *info, uint64_t address);

GArray *debug_read_functions(const struct elf_file *elf);

/* Runs the line program at `offset`, as far as any damage. Appends to `sequences`, and to the
 * unit's lines, folders and files. */
void debug_read_lines(const struct debug_info *info, uint64_t offset, struct debug_unit *unit,
                      GArray *sequences);

/* ---- debug_entries.c ---- */

/* Finding those that are defined inside others takes reading much more of the unit. */
void debug_find_functions(const struct debug_info *info, struct debug_unit *unit, bool with_nested);

/* Appends a debug_span for each range of each call that is inlined in the function. */
void debug_find_calls(struct debug_info *info, struct debug_unit *unit, Dwarf_Die *function,
                      GArray *calls);

unsigned debug_declared_line(Dwarf_Die *function);
const char *debug_path(struct debug_info *info, struct debug_unit *unit, size_t number);

/* ---- debug_unit.c ---- */

GArray *debug_sequences(struct debug_info *info, struct debug_unit *unit);
GArray *debug_rows(struct debug_info *info, struct debug_unit *unit,
                   struct debug_sequence *sequence);
void debug_unit_clear(gpointer pointer);

#endif
