/* The target memory that the builds of the core see: core/snapshot.h, for the command. */
#ifndef TOOLS_MEMORY_H
#define TOOLS_MEMORY_H

#include "../core/snapshot.h"
#include "elf_file.h"

/* Starts again with nothing mapped. Memory that is not mapped reads as zeros. */
void memory_clear(void);

/* What is mapped first wins. `bytes` must stay as long as it is mapped. */
void memory_map(uint64_t address, const uint8_t *bytes, uint64_t size);

/* Starts again with the ELF's sections, and says where its tables are. */
void memory_load_elf(const struct elf_file *elf);

#endif
