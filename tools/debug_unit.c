/* Turns one compilation unit into rows: its live line sequences, cut at each inlined call.
 *
 * A linker that drops a function sets its addresses to 0, where flash or fast RAM may well begin.
 * So a record at 0 counts only if the symbol table vouches for it. */
#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "debug_parts.h"
#include "text.h"

enum {
    MAX_NESTING = 1024
};

struct span {
    uint64_t start, end;
    const struct debug_inlined *inlined;
    unsigned declared_line; /* of a function */
};

struct reading {
    struct debug_info *info;
    struct debug_unit *unit;
    Dwarf_Files *files;
    size_t file_count;
    const char **paths;
    GArray *functions, *calls; /* struct span */
    GArray *open_calls;        /* those that hold the address which the rows have reached */
    guint next_call;
};

/* Where a DIE stands. */
struct context {
    const struct debug_inlined *inlined;
    bool in_function, in_live_code;
    unsigned nesting;
};

static const char *string_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static unsigned number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value);
    return (unsigned)value;
}

static const char *symbol_of(Dwarf_Die *die)
{
    const char *name = string_of(die, DW_AT_linkage_name);
    name = name ? name : string_of(die, DW_AT_MIPS_linkage_name);
    name = name ? name : string_of(die, DW_AT_name);
    return name && *name ? name : "??";
}

static const char *path_of(struct reading *reading, size_t index)
{
    if (index >= reading->file_count)
        return "??";
    if (!reading->paths[index]) {
        const char *name = dwarf_filesrc(reading->files, index, NULL, NULL);
        const char *folder = string_of(&reading->unit->die, DW_AT_comp_dir);
        name = name ? name : "??";
        /* libdw has put the folder in front of some names already. */
        bool is_whole = !folder || g_path_is_absolute(name) || g_str_has_prefix(name, folder);
        g_autofree char *path = g_build_filename(is_whole ? "" : folder, name, NULL);
        g_autofree char *printable = text_name(path);
        reading->paths[index] = g_string_chunk_insert_const(reading->info->strings, printable);
    }
    return reading->paths[index];
}

static bool is_function_at_zero(const struct elf_file *elf, Dwarf_Die *die, uint64_t size)
{
    for (guint i = 0; i < elf->symbols->len; i++) {
        const struct elf_symbol *symbol = &g_array_index(elf->symbols, struct elf_symbol, i);
        if (symbol->address != 0)
            break;
        if (symbol->kind != ELF_FUNCTION || symbol->size != size)
            continue;
        /* A static function of C++ has only its plain name in DWARF. */
        const char *name = symbol_of(die);
        const char *found = strstr(symbol->name, name);
        if (found && (found == symbol->name ? !found[strlen(name)] || found[strlen(name)] == '.'
                                            : g_ascii_isdigit(found[-1])))
            return true;
    }
    return false;
}

/* Appends a copy of `span` for each of the DIE's ranges. */
static void add_ranges(const struct debug_info *info, Dwarf_Die *die, struct span span, GArray *to)
{
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        span.start = debug_code_address(info, start);
        span.end = debug_code_address(info, end);
        if (span.start < span.end)
            g_array_append_val(to, span);
    }
}

static bool add_function(struct reading *reading, Dwarf_Die *die)
{
    GArray *all = reading->functions;
    guint first = all->len;
    add_ranges(reading->info, die, (struct span){0}, all);
    for (guint i = first; i < all->len; i++) {
        struct span *span = &g_array_index(all, struct span, i);
        if (!debug_is_code(reading->info, span->start) ||
            (span->start == 0 && !is_function_at_zero(reading->info->elf, die, span->end)))
            g_array_set_size(all, first);
        else if (span->start == 0)
            span->declared_line = number_of(die, DW_AT_decl_line);
    }
    return all->len > first;
}

static const struct debug_inlined *add_call(struct reading *reading, Dwarf_Die *die,
                                            const struct debug_inlined *caller)
{
    unsigned depth = caller ? caller->depth + 1 : 1;
    if (depth > DEBUG_MAX_INLINED)
        return caller;
    struct debug_inlined *call = g_new(struct debug_inlined, 1);
    *call = (struct debug_inlined){caller, symbol_of(die),
                                   path_of(reading, number_of(die, DW_AT_call_file)),
                                   number_of(die, DW_AT_call_line), depth};
    g_ptr_array_add(reading->unit->inlined, call);
    add_ranges(reading->info, die, (struct span){.inlined = call}, reading->calls);
    return call;
}

/* Notes what the DIE says, and returns whether code can lie within it. */
static bool enter(struct reading *reading, Dwarf_Die *die, struct context *context)
{
    switch (dwarf_tag(die)) {
    case DW_TAG_subprogram:
        context->inlined = NULL;
        context->in_function = true;
        context->in_live_code = add_function(reading, die);
        return true;
    case DW_TAG_inlined_subroutine:
        if (context->in_live_code)
            context->inlined = add_call(reading, die, context->inlined);
        return context->in_live_code;
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
        return context->in_function; /* GCC defines a lambda's body inside its type */
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
    case DW_TAG_namespace:
    case DW_TAG_module:
        return true;
    default:
        return false;
    }
}

static void read_children(struct reading *reading, Dwarf_Die *parent, struct context outer)
{
    Dwarf_Die die;
    if (++outer.nesting > MAX_NESTING || dwarf_child(parent, &die) != 0)
        return;
    do {
        struct context context = outer;
        if (enter(reading, &die, &context))
            read_children(reading, &die, context);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static bool holds(GArray *sequences, uint64_t address)
{
    guint count = debug_count_through(sequences, address);
    return count > 0 && address < g_array_index(sequences, struct debug_sequence, count - 1).end;
}

/* Of the sequences at 0, the one that describes `function`, which no other sequence does. */
static const struct debug_sequence *choose_at_zero(const GArray *all, const struct span *function,
                                                   uint64_t limit)
{
    const struct debug_sequence *best = NULL;
    uint64_t best_doubt = UINT64_MAX;
    for (guint i = 0; i < all->len; i++) {
        const struct debug_sequence *each = &g_array_index(all, struct debug_sequence, i);
        uint64_t doubt = (uint64_t)(each->end != function->end) << 32 |
                         (uint32_t)(each->first_line - function->declared_line);
        if (each->start == 0 && each->end >= function->end && each->end <= limit &&
            doubt < best_doubt) {
            best = each;
            best_doubt = doubt;
        }
    }
    return best;
}

static GArray *live_sequences(struct reading *reading, const GArray *all)
{
    GArray *live = g_array_new(FALSE, FALSE, sizeof(struct debug_sequence));
    for (guint i = 0; i < all->len; i++) {
        const struct debug_sequence *each = &g_array_index(all, struct debug_sequence, i);
        if (each->start != 0 && debug_is_code(reading->info, each->start))
            g_array_append_vals(live, each, 1);
    }
    g_array_sort(live, debug_by_start);
    if (!debug_info_function_at(reading->info, 0))
        return live;

    uint64_t limit = live->len ? g_array_index(live, struct debug_sequence, 0).start : UINT64_MAX;
    g_array_sort(reading->functions, debug_by_start);
    const struct span *lowest = (const struct span *)reading->functions->data;
    if (reading->functions->len > 0 && !holds(live, lowest->start)) {
        const struct debug_sequence *at_zero = choose_at_zero(all, lowest, limit);
        if (at_zero)
            g_array_prepend_vals(live, at_zero, 1);
    }
    return live;
}

/* The innermost call at `address`, which only ever grows. Lowers `*end` to where that may change.
 */
static const struct debug_inlined *call_at(struct reading *reading, uint64_t address, uint64_t *end)
{
    for (; reading->next_call < reading->calls->len; reading->next_call++) {
        const struct span *next = &g_array_index(reading->calls, struct span, reading->next_call);
        if (next->start > address) {
            *end = MIN(*end, next->start);
            break;
        }
        g_array_append_vals(reading->open_calls, next, 1);
    }
    const struct debug_inlined *innermost = NULL;
    for (guint i = reading->open_calls->len; i-- > 0;) {
        const struct span *open = &g_array_index(reading->open_calls, struct span, i);
        if (open->end <= address) {
            g_array_remove_index(reading->open_calls, i);
        } else if (!innermost || open->inlined->depth > innermost->depth) {
            innermost = open->inlined;
            *end = MIN(*end, open->end);
        }
    }
    return innermost;
}

static void add_row(GArray *rows, const struct debug_row *row, bool continues)
{
    struct debug_row *last =
        continues ? &g_array_index(rows, struct debug_row, rows->len - 1) : NULL;
    if (last && last->line == row->line && last->file == row->file && last->inlined == row->inlined)
        last->size += row->size;
    else
        g_array_append_vals(rows, row, 1);
}

static void add_sequence(struct reading *reading, const struct debug_sequence *sequence,
                         const GArray *lines)
{
    const struct debug_line *line = &g_array_index(lines, struct debug_line, sequence->first);
    for (guint i = 0; i < sequence->count; i++, line++) {
        struct debug_row row = {line->start, 0, line->line, path_of(reading, line->file), NULL};
        for (; row.start < line[1].start; row.start += row.size) {
            uint64_t end = line[1].start;
            row.inlined = call_at(reading, row.start, &end);
            row.size = (uint32_t)(end - row.start);
            add_row(reading->unit->rows, &row, row.start > sequence->start);
        }
    }
}

static void add_rows(struct reading *reading, uint64_t program)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct debug_sequence));
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(struct debug_line));
    debug_read_lines(reading->info, program, all, lines);
    g_autoptr(GArray) live = live_sequences(reading, all);
    g_array_sort(reading->calls, debug_by_start);

    uint64_t reached = 0;
    for (guint i = 0; i < live->len; i++) {
        const struct debug_sequence *sequence = &g_array_index(live, struct debug_sequence, i);
        if (sequence->start >= reached && sequence->end - sequence->start <= INT32_MAX) {
            add_sequence(reading, sequence, lines);
            reached = sequence->end;
        }
    }
}

void debug_read_unit(struct debug_info *info, struct debug_unit *unit)
{
    unit->rows = g_array_new(FALSE, FALSE, sizeof(struct debug_row));
    unit->inlined = g_ptr_array_new_with_free_func(g_free);
    struct reading reading = {.info = info, .unit = unit};
    Dwarf_Attribute attribute;
    Dwarf_Word program;
    if (dwarf_formudata(dwarf_attr(&unit->die, DW_AT_stmt_list, &attribute), &program) != 0 ||
        dwarf_getsrcfiles(&unit->die, &reading.files, &reading.file_count) != 0)
        return;

    g_autofree const char **paths = reading.paths = g_new0(const char *, reading.file_count);
    g_autoptr(GArray) functions = reading.functions = g_array_new(0, 0, sizeof(struct span));
    g_autoptr(GArray) calls = reading.calls = g_array_new(0, 0, sizeof(struct span));
    g_autoptr(GArray) open_calls = reading.open_calls = g_array_new(0, 0, sizeof(struct span));

    /* With -gsplit-dwarf, the calls are in a file beside the object. */
    Dwarf_Die split;
    uint8_t type;
    bool is_split = dwarf_cu_info(unit->die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
                    type == DW_UT_skeleton && split.addr;
    read_children(&reading, is_split ? &split : &unit->die, (struct context){0});
    add_rows(&reading, program);
}
