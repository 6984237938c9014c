/* A firmware's ELF: the one place, with debug_info.h, that knows elfutils. */
#ifndef TOOLS_ELF_FILE_H
#define TOOLS_ELF_FILE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct elf_section {
    const char *name;
    uint64_t address, size;
    const uint8_t *bytes; /* NULL if the file holds none */
    bool is_code;
};

enum elf_symbol_kind {
    ELF_FUNCTION,
    ELF_OBJECT,
    ELF_LABEL,
    ELF_MAPPING /* ARM's $a, $t, $x and $d, which say what the bytes from there on are */
};

struct elf_symbol {
    const char *name;
    uint64_t address; /* without the mode bit */
    uint64_t size;
    enum elf_symbol_kind kind;
    bool is_global, is_weak;
    bool is_compressed; /* a function in Thumb, MIPS16 or microMIPS */
};

struct elf_file {
    const char *path;
    const uint8_t *contents;
    size_t size;
    unsigned machine, word_size;
    uint32_t flags;
    bool is_big_endian, is_cortex_m;
    uint64_t entry;
    GArray *sections; /* struct elf_section: those that occupy memory, by address */
    GArray *symbols;  /* struct elf_symbol: those that are defined, by address */
    struct Elf *libelf;
};

/* Fails, naming the cause, unless `path` is a whole, linked ELF. It lives until the command ends.
 */
struct elf_file *elf_file_open(const char *path);

/* NULL if there is none. A global symbol wins over a local one. */
const struct elf_symbol *elf_file_symbol(const struct elf_file *elf, const char *name);
const struct elf_section *elf_file_section(const struct elf_file *elf, const char *name);
const struct elf_section *elf_file_section_at(const struct elf_file *elf, uint64_t address);

/* The `size` bytes at `address`, or NULL unless one section holds them all. */
const uint8_t *elf_file_bytes(const struct elf_file *elf, uint64_t address, uint64_t size);

/* The contents of a section such as ".debug_frame", uncompressed; NULL if there is none. */
const uint8_t *elf_file_debug_section(const struct elf_file *elf, const char *name, size_t *size);

/* Replaces the file with `contents`, which are as long, or fails and leaves it whole. */
void elf_file_replace(const struct elf_file *elf, const uint8_t *contents);

#endif
