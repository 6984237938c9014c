/* How much of each function the firmware's table describes: what `check` learns from an engine. */
#ifndef TOOLS_COVERAGE_H
#define TOOLS_COVERAGE_H

#include <glib.h>
#include <stdint.h>

enum table_format {
    FORMAT_PACKED,
    FORMAT_EXIDX,
    FORMAT_EH_FRAME,
    FORMAT_IA64
};

enum table_state {
    TABLE_READY,
    TABLE_MISSING,
    TABLE_UNPACKED,
    TABLE_OTHER_VERSION,
    TABLE_STALE
};

/* Why some of a function has no rule. */
enum gap {
    NO_GAP,
    GAP_INSTRUCTION_SET, /* there is no decoder for it */
    GAP_ENTRY,           /* it is not entered by a call */
    GAP_UNDECODED,       /* an unknown instruction, or the return from an exception */
    GAP_UNBALANCED,      /* two paths, or a path and a return, disagree on the frame */
    GAP_UNTRACKED,       /* no path leads there, or sp is unknown there */
    GAP_RETURN_LOST,
    GAP_NOT_IN_TABLE /* the linker's */
};

/* Bytes that are not all together. */
struct extent {
    uint64_t first, bytes;
};

struct function_coverage {
    const char *symbol; /* NULL for a function that only a call shows */
    uint64_t address, size;
    enum gap gap;
    struct extent uncovered;
    struct extent miscast;  /* whose CFI the instructions contradict */
    uint64_t derived_bytes; /* whose rules come from the instructions alone */
};

struct coverage {
    enum table_format format;
    enum table_state state;
    GArray *functions; /* struct function_coverage, by address */
};

static inline void extent_add(struct extent *extent, uint64_t address, uint64_t bytes)
{
    if (extent->bytes == 0 || address < extent->first)
        extent->first = address;
    extent->bytes += bytes;
}

#endif
