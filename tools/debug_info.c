/* Finds the compilation units that may hold an address. */
#include <dwarf.h>
#include <string.h>

#include "debug_parts.h"

/* Only a hint: the records of dropped code claim addresses too. */
struct unit_range {
    uint64_t start, end;
    uint64_t furthest_end; /* of this range and all before it */
    guint unit;
};

gint debug_by_start(gconstpointer left, gconstpointer right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

guint debug_count_through(GArray *sorted, uint64_t address)
{
    size_t size = g_array_get_element_size(sorted);
    guint low = 0;
    for (guint high = sorted->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (debug_by_start(sorted->data + middle * size, &address) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t debug_code_address(const struct debug_info *info, uint64_t address)
{
    bool has_mode_bit = info->elf->machine == EM_ARM || info->elf->machine == EM_MIPS;
    return address & ~(uint64_t)has_mode_bit;
}

bool debug_is_code(const struct debug_info *info, uint64_t address)
{
    const struct elf_section *section = elf_file_section_at(info->elf, address);
    return section && section->is_code;
}

static void add_unit(struct debug_info *info, Dwarf_Die *die, unsigned version)
{
    bool has_code_at_zero = debug_info_function_at(info, 0);
    struct unit_range range = {.end = UINT64_MAX, .unit = info->units->len};
    guint before = info->unit_ranges->len;
    /* Strict DWARF 2 has no way to list the sections of a unit. */
    if (version == 2 && !dwarf_hasattr(die, DW_AT_ranges))
        g_array_append_val(info->unit_ranges, range);

    Dwarf_Addr base;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &range.start, &range.end)) > 0;) {
        range.start = debug_code_address(info, range.start);
        if (range.start < range.end && (range.start != 0 || has_code_at_zero))
            g_array_append_val(info->unit_ranges, range);
    }
    struct debug_unit unit = {.die = *die};
    if (info->unit_ranges->len > before)
        g_array_append_val(info->units, unit);
}

static struct debug_section section_of(const struct elf_file *elf, const char *name)
{
    struct debug_section section = {0};
    section.bytes = elf_file_debug_section(elf, name, &section.size);
    return section.bytes ? section : (struct debug_section){0};
}

static void index_units(struct debug_info *info)
{
    if (info->units)
        return;
    info->units = g_array_new(FALSE, FALSE, sizeof(struct debug_unit));
    g_array_set_clear_func(info->units, debug_unit_clear);
    info->unit_ranges = g_array_new(FALSE, FALSE, sizeof(struct unit_range));
    info->lines = section_of(info->elf, ".debug_line");
    info->line_strings = section_of(info->elf, ".debug_line_str");
    info->general_strings = section_of(info->elf, ".debug_str");
    info->dwarf = info->lines.bytes ? dwarf_begin_elf(info->elf->libelf, DWARF_C_READ, NULL) : NULL;
    if (!info->dwarf)
        return;

    Dwarf_Die die;
    Dwarf_Half version;
    uint8_t type;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(info->dwarf, unit, &unit, &version, &type, &die, NULL) == 0;) {
        if (type == DW_UT_compile || type == DW_UT_skeleton)
            add_unit(info, &die, version);
    }
    g_array_sort(info->unit_ranges, debug_by_start);
    uint64_t furthest = 0;
    for (guint i = 0; i < info->unit_ranges->len; i++) {
        struct unit_range *range = &g_array_index(info->unit_ranges, struct unit_range, i);
        range->furthest_end = furthest = MAX(furthest, range->end);
    }
}

struct debug_info *debug_info_open(const struct elf_file *elf)
{
    struct debug_info *info = g_new0(struct debug_info, 1);
    info->elf = elf;
    info->functions = debug_read_functions(elf);
    info->calls = g_ptr_array_new_with_free_func(g_free);
    info->names = g_hash_table_new(NULL, NULL);
    info->strings = g_string_chunk_new(1 << 16);
    return info;
}

void debug_info_close(struct debug_info *info)
{
    g_ptr_array_unref(info->calls);
    g_clear_pointer(&info->units, g_array_unref);
    g_clear_pointer(&info->unit_ranges, g_array_unref);
    g_array_unref(info->functions);
    g_hash_table_unref(info->names);
    g_string_chunk_free(info->strings);
    dwarf_end(info->dwarf);
    g_free(info);
}

const GArray *debug_info_functions(struct debug_info *info)
{
    return info->functions;
}

const struct debug_function *debug_info_function_at(struct debug_info *info, uint64_t address)
{
    guint count = debug_count_through(info->functions, address);
    const struct debug_function *all = (const struct debug_function *)info->functions->data;
    return count > 0 && address < all[count - 1].end ? &all[count - 1] : NULL;
}

static const struct debug_row *row_in(struct debug_info *info, guint index, uint64_t address)
{
    struct debug_unit *unit = &g_array_index(info->units, struct debug_unit, index);
    GArray *sequences = debug_sequences(info, unit);
    guint count = debug_count_through(sequences, address);
    if (count == 0 || address >= g_array_index(sequences, struct debug_sequence, count - 1).end)
        return NULL;
    GArray *rows =
        debug_rows(info, unit, &g_array_index(sequences, struct debug_sequence, count - 1));
    return &g_array_index(rows, struct debug_row, debug_count_through(rows, address) - 1);
}

/* Each unit that uses an inline function of C++ may describe the one copy that the linker kept.
 * That copy is the first, so the first unit wins. */
const struct debug_row *debug_info_row_at(struct debug_info *info, uint64_t address)
{
    index_units(info);
    const struct unit_range *ranges = (const struct unit_range *)info->unit_ranges->data;
    guint count = debug_count_through(info->unit_ranges, address);
    for (guint tried = 0;;) {
        guint first = G_MAXUINT;
        for (guint i = count; i-- > 0 && address < ranges[i].furthest_end;) {
            if (address < ranges[i].end && ranges[i].unit >= tried)
                first = MIN(first, ranges[i].unit);
        }
        if (first == G_MAXUINT)
            return NULL;
        const struct debug_row *row = row_in(info, first, address);
        if (row)
            return row;
        tried = first + 1;
    }
}

struct claim {
    uint64_t start;
    struct debug_unit *unit;
    struct debug_sequence *sequence;
};

GPtrArray *debug_info_rows(struct debug_info *info)
{
    index_units(info);
    g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(struct claim));
    for (guint i = 0; i < info->units->len; i++) {
        struct claim claim = {.unit = &g_array_index(info->units, struct debug_unit, i)};
        GArray *sequences = debug_sequences(info, claim.unit);
        for (guint each = 0; each < sequences->len; each++) {
            claim.sequence = &g_array_index(sequences, struct debug_sequence, each);
            claim.start = claim.sequence->start;
            g_array_append_val(claims, claim);
        }
    }
    g_array_sort(claims, debug_by_start); /* which is stable, so the first unit wins here too */

    GPtrArray *all = g_ptr_array_new();
    uint64_t reached = 0;
    for (guint i = 0; i < claims->len; i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);
        if (claim->start < reached)
            continue;
        GArray *rows = debug_rows(info, claim->unit, claim->sequence);
        for (guint each = 0; each < rows->len; each++)
            g_ptr_array_add(all, &g_array_index(rows, struct debug_row, each));
        reached = claim->sequence->end;
    }
    return all;
}
