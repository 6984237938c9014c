/* Works out the coverage of the table that the firmware chose. */
#include "../../core/packed.h"
#include "../../core/reader.h"
#include "sources.h"

extern const struct unspool_reader unspool_exidx_reader;

static enum table_format chosen_format(const struct elf_file *elf)
{
    if (unspool_snapshot.packed)
        return FORMAT_PACKED;
#if UNSPOOL_ARM32
    /* The pointer says so even where --gc-sections has not dropped the other reader. */
    const struct elf_symbol *choice = elf_file_symbol(elf, "unspool_chosen_reader");
    const struct elf_symbol *reader = elf_file_symbol(elf, "unspool_eh_frame_reader");
    if (!choice)
        return elf_file_symbol(elf, "unspool_eh_frame_trace") ? FORMAT_EH_FRAME : FORMAT_EXIDX;
    if (!reader || unspool_load_unaligned((unspool_word)choice->address, 4) != reader->address)
        return FORMAT_EXIDX;
#endif
    (void)elf;
    return FORMAT_EH_FRAME;
}

static enum table_state state_of(const struct elf_file *elf, enum table_format format)
{
    if (format == FORMAT_EXIDX)
        return unspool_exidx_start() == unspool_exidx_end() ? TABLE_MISSING : TABLE_READY;
    if (format == FORMAT_EH_FRAME)
        return unspool_eh_frame_hdr_address() ? TABLE_READY : TABLE_MISSING;
    enum unspool_stop stop = unspool_packed_state(unspool_packed_address());
    if (stop != UNSPOOL_OK)
        return stop == UNSPOOL_NOT_PACKED ? TABLE_UNPACKED : TABLE_OTHER_VERSION;
    uint32_t id = UNSPOOL_HEADER(unspool_packed_address(), id);
    return id == packed_image_id(elf) ? TABLE_READY : TABLE_STALE;
}

static void cover_by_map(const struct code_map *map, const struct functions *functions,
                         const struct function *function, struct function_coverage *coverage)
{
    for (unspool_word at = function->start; at < function->end; at += GRANULE) {
        uint32_t stop = code_map_rule(map, at)->stop;
        if (stop == UNSPOOL_OK || stop == UNSPOOL_UNKNOWN_CODE ||
            functions_skip_data(functions, at) != at)
            continue;
        if (coverage->gap == NO_GAP)
            coverage->gap = stop == UNSPOOL_LOST_REGISTER ? GAP_RETURN_LOST
                            : function->gap != NO_GAP     ? function->gap
                                                          : GAP_UNTRACKED;
        extent_add(&coverage->uncovered, at, GRANULE);
    }
    coverage->derived_bytes = function->derived_bytes;
}

/* The linker's tables describe a function wholly or not at all. */
static void cover_by_reader(enum table_format format, const struct function *function,
                            struct function_coverage *coverage)
{
    const struct unspool_reader *reader = &unspool_eh_frame_reader;
#if UNSPOOL_ARM32
    if (format == FORMAT_EXIDX)
        reader = &unspool_exidx_reader;
#endif
    UNSPOOL_RULE(rule, UNSPOOL_COLUMNS);
    if (format == FORMAT_EXIDX)
        coverage->miscast = (struct extent){0};
    if (reader->find(function->entry + GRANULE, false, rule) == UNSPOOL_OK)
        return;
    coverage->miscast = (struct extent){0};
    /* Under .ARM.exidx the device follows the instructions out of a function that calls none. */
    if (format == FORMAT_EXIDX && function->gap == NO_GAP && !function->calls &&
        reader->find(function->entry, true, rule) == UNSPOOL_OK) {
        coverage->derived_bytes = coverage->size;
        return;
    }
    coverage->gap = GAP_NOT_IN_TABLE;
    extent_add(&coverage->uncovered, function->start, coverage->size);
}

static gint by_address(gconstpointer left, gconstpointer right)
{
    const struct function_coverage *one = left;
    const struct function_coverage *other = right;
    return (one->address > other->address) - (one->address < other->address);
}

void measure_coverage(const struct elf_file *elf, struct coverage *result)
{
    result->format = chosen_format(elf);
    result->state = state_of(elf, result->format);
    result->functions = g_array_new(FALSE, FALSE, sizeof(struct function_coverage));
    struct code_map *map = code_map_new(elf);
    struct functions *functions = describe_from_all(map, elf);
    for (guint i = 0; i < functions->list->len; i++) {
        const struct function *function = g_ptr_array_index(functions->list, i);
        struct function_coverage coverage = {.symbol = function->name,
                                             .address = function->start,
                                             .size = function->end - function->start,
                                             .miscast = function->corrected};
        if (result->format == FORMAT_PACKED)
            cover_by_map(map, functions, function, &coverage);
        else
            cover_by_reader(result->format, function, &coverage);
        g_array_append_val(result->functions, coverage);
    }
    g_array_sort(result->functions, by_address);
    functions_free(functions);
    code_map_free(map);
}
