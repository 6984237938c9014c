/* All that `decode` shows of an address, looked up once. */
#ifndef TOOLS_PLACES_H
#define TOOLS_PLACES_H

#include "debug_info.h"

/* Text is printable. Each may be NULL. */
struct place_level {
    const char *function, *file, *source;
    unsigned line;
};

struct place {
    uint64_t pc;
    bool interrupted;
    uint64_t offset; /* of pc in its function */
    void *rendered;  /* for a printer to fill in, with memory from GLib */
    unsigned count;
    struct place_level
        levels[]; /* the function that holds the code, then each call inlined there */
};

struct places;

/* Source files are looked for where the ELF says, then under each of `source_folders`. */
struct places *places_new(const struct elf_file *elf, bool with_source, char **source_folders);
void places_free(struct places *places);

/* The place lasts until the next call. */
struct place *places_find(struct places *places, uint64_t pc, bool interrupted);

#endif
