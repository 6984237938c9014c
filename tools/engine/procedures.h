/* The functions of an image, with the personality routines that the linker's table names. */
#ifndef TOOLS_PROCEDURES_H
#define TOOLS_PROCEDURES_H

#include "../../core/procedure.h"
#include "code_map.h"

/* struct unspool_procedure, by address and without overlaps: those with a personality routine, and
 * with `all`, every function of the symbol table besides. */
GArray *find_procedures(const struct code_map *map, const struct elf_file *elf, bool all);

#endif
