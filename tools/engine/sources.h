/* Where `pack` gets rules from. */
#ifndef TOOLS_SOURCES_H
#define TOOLS_SOURCES_H

#include "../engine.h"
#include "code_map.h"

/* Gives each instruction its rule from the most exact source; fails if the firmware has none. */
void describe_code(struct code_map *map, const struct elf_file *elf, struct pack_summary *summary);

/* Each describes what is not described yet. */
void describe_from_cfi(struct code_map *map, const struct elf_file *elf);
void describe_from_exidx(struct code_map *map, const struct elf_file *elf);

/* Overrides the others. */
void describe_handlers(struct code_map *map, const struct elf_file *elf);

#endif
