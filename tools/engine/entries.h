/* What the table stores for each rule. */
#ifndef TOOLS_ENTRIES_H
#define TOOLS_ENTRIES_H

#include "../../core/step.h"
#include "../table_writer.h"
#include "code_map.h"

struct entry {
    unspool_step step;
    uint32_t record; /* the offset of its whole rule, or 0 if the step says all that is kept */
};

/* Appends the records of the whole rules that are needed, and returns an entry for each of the
 * map's rules. It first drops from the map what no walk of this firmware uses, merging rules. */
GArray *write_entries(struct code_map *map, struct table_writer *table);

#endif
