/* An engine is the core and tools/engine/, built for one architecture. The command holds them all:
 * each keeps its symbols to itself and registers from a constructor. Engines read the target
 * through memory.h. */
#ifndef TOOLS_ENGINE_H
#define TOOLS_ENGINE_H

#include "coverage.h"
#include "elf_file.h"
#include "table_writer.h"

/* What the unwind part of a table covers. */
struct pack_summary {
    uint64_t code_bytes;
    unsigned functions, undescribed_functions;
    unsigned rows, steps;
    bool lacks_information; /* the ELF has no debug information, and main() no unwind table */
    uint32_t handler_bytes; /* of the part that restores registers */
};

struct engine {
    bool (*matches)(const struct elf_file *elf);

    /* Appends the regions and rules to a table that has its header, and fills in their fields. */
    void (*pack_rules)(const struct elf_file *elf, struct table_writer *table,
                       struct pack_summary *summary);

    /* The base and id that a report's `image` line has for this `format`; false if the loaded ELF
     * cannot give such a line. */
    bool (*identify)(const struct elf_file *elf, const char *format, uint64_t *base, uint32_t *id);

    /* The hash that a frame's mark is made from, if the device could read the code. */
    uint32_t (*hash_code)(uint32_t id, uint64_t address);

    /* unspool_stop_text() */
    const char *(*stop_text)(unsigned stop);

    /* Of the table that the firmware chose; for a packed one, as `pack` would fill it now. */
    void (*measure_coverage)(const struct elf_file *elf, struct coverage *result);
};

void engine_register(const struct engine *engine);

/* Loads the ELF's memory and returns its engine, or fails. */
const struct engine *engine_load(const struct elf_file *elf);

/* The id of a packed image: the hash of its code, but for the table itself. */
uint32_t packed_image_id(const struct elf_file *elf);

#endif
