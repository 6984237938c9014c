/* An image's functions, as far as its symbols and its calls show them. */
#ifndef TOOLS_FUNCTIONS_H
#define TOOLS_FUNCTIONS_H

#include "../coverage.h"
#include "code_map.h"

struct function {
    const char *name;   /* NULL for one that only a call shows */
    unspool_word entry; /* with the mode bit */
    unspool_word start, end;
    bool has_size;
    bool is_switch; /* libgcc's, for Thumb-1: it returns to a case of the table after its call */
    bool is_part;   /* NAME.cold: its own function jumps to it */

    enum gap gap; /* why following its instructions proved nothing */
    bool calls;
    unspool_word derived_bytes; /* that got their rules from the instructions alone */
    struct extent corrected;
};

struct functions {
    GPtrArray *list;      /* struct function *; those with symbols come first, by address */
    GHashTable *by_start; /* the same */
    GArray *mappings;     /* const struct elf_symbol *, by address */
    guint named;
};

struct functions *functions_new(const struct elf_file *elf, const struct code_map *map);
void functions_free(struct functions *functions);

struct function *functions_starting_at(const struct functions *functions, unspool_word address);

/* Adds the target of a call, unless it is known. */
void functions_add_callee(struct functions *functions, const struct code_map *map,
                          unspool_word entry);

/* The first address from `address` on that ARM's mapping symbols do not mark as data. */
unspool_word functions_skip_data(const struct functions *functions, unspool_word address);

#endif
