/* Writes a code map in the layout of core/packed_format.h. */
#ifndef TOOLS_REGIONS_H
#define TOOLS_REGIONS_H

#include "../engine.h"
#include "code_map.h"

void write_regions(struct code_map *map, struct table_writer *table, struct pack_summary *summary);

#endif
