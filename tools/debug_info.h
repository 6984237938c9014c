/* What an ELF says about its source: the one interface over libdw and the demangler. Work is done
 * when it is first needed, a compilation unit at a time. All text is printable. Everything that is
 * returned lives as long as the `debug_info`. */
#ifndef TOOLS_DEBUG_INFO_H
#define TOOLS_DEBUG_INFO_H

#include "elf_file.h"

struct debug_info;

struct debug_function {
    uint64_t start, end;
    const char *symbol; /* debug_info_name() makes it readable */
};

/* One call that the compiler replaced with the function's body. */
struct debug_inlined {
    const struct debug_inlined *caller; /* NULL if that is the function which holds the code */
    const char *symbol;
    const char *call_file;
    unsigned call_line, depth;
};

/* Code that comes from one source line. */
struct debug_row {
    uint64_t start;
    uint32_t size;
    uint32_t line; /* 0 for code that the compiler ties to no line */
    const char *file;
    const struct debug_inlined *inlined; /* the innermost, or NULL */
};

enum {
    DEBUG_MAX_INLINED = 255 /* deeper calls count as part of their caller */
};

struct debug_info *debug_info_open(const struct elf_file *elf);
void debug_info_close(struct debug_info *info);

/* Each gives NULL if nothing is known of the address. */
const struct debug_function *debug_info_function_at(struct debug_info *info, uint64_t address);
const struct debug_row *debug_info_row_at(struct debug_info *info, uint64_t address);

/* All of them, by address, with no overlaps. The caller frees the array of pointers to rows. */
const GArray *debug_info_functions(struct debug_info *info);
GPtrArray *debug_info_rows(struct debug_info *info);

/* Demangled, and without the suffix of a compiler's clone. Equal names are equal pointers. */
const char *debug_info_name(struct debug_info *info, const char *symbol);

#endif
