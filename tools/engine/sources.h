/* Where `pack` gets rules from. */
#ifndef TOOLS_SOURCES_H
#define TOOLS_SOURCES_H

#include "../engine.h"
#include "functions.h"

/* Gives each instruction its rule from the most exact source. */
void describe_code(struct code_map *map, const struct elf_file *elf, struct pack_summary *summary);

/* The same without the counts. The caller frees what it returns. */
struct functions *describe_from_all(struct code_map *map, const struct elf_file *elf);

/* As in struct engine. */
void measure_coverage(const struct elf_file *elf, struct coverage *result);

/* Each describes what is not described yet. */
void describe_from_cfi(struct code_map *map, const struct elf_file *elf);
void describe_from_exidx(struct code_map *map, const struct elf_file *elf, bool calls_only);

/* Overrides the others. */
void describe_handlers(struct code_map *map, const struct elf_file *elf);

/* This one also corrects what is described, and notes in `functions` what it did. */
void describe_from_flow(struct code_map *map, struct functions *functions);

#endif
