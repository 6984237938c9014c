/* Writes the part of the table that core/handlers_format.h lays out. */
#ifndef TOOLS_HANDLERS_H
#define TOOLS_HANDLERS_H

#include "../engine.h"
#include "code_map.h"

/* Writes nothing unless the firmware restores registers. Tells `map` if it needs whole rules. */
void write_handlers(struct code_map *map, const struct elf_file *elf, struct table_writer *table,
                    struct pack_summary *summary);

#endif
