/* Turns a compilation unit into rows: its live line sequences, cut at each inlined call. */
#include <dwarf.h>

#include "debug_parts.h"

/* Goes through the calls of a sequence by address. */
struct sweep {
    GArray *calls; /* struct debug_span by address */
    GArray *open;  /* those that hold the address which it has reached */
    guint next;
};

/* Of the sequences at 0, the one that describes `function`. The rest are of dropped code. */
static const struct debug_sequence *choose_at_zero(const GArray *all, struct debug_span *function,
                                                   uint64_t limit)
{
    const struct debug_sequence *best = NULL;
    uint64_t best_doubt = UINT64_MAX;
    unsigned declared_line = debug_declared_line(&function->function);
    for (guint i = 0; i < all->len; i++) {
        const struct debug_sequence *each = &g_array_index(all, struct debug_sequence, i);
        uint64_t doubt = (uint64_t)(each->end != function->end) << 32 |
                         (uint32_t)(each->first_line - declared_line);
        if (each->start == 0 && each->end >= function->end && each->end <= limit &&
            doubt < best_doubt) {
            best = each;
            best_doubt = doubt;
        }
    }
    return best;
}

static void add_sequence_at_zero(struct debug_info *info, struct debug_unit *unit,
                                 const GArray *all)
{
    GArray *live = unit->sequences;
    uint64_t limit = live->len ? g_array_index(live, struct debug_sequence, 0).start : UINT64_MAX;
    debug_find_functions(info, unit, true);
    struct debug_span *lowest = (struct debug_span *)unit->functions->data;
    if (unit->functions->len > 0 && lowest->start < limit) {
        const struct debug_sequence *at_zero = choose_at_zero(all, lowest, MIN(limit, INT32_MAX));
        if (at_zero)
            g_array_prepend_vals(live, at_zero, 1);
    }
}

GArray *debug_sequences(struct debug_info *info, struct debug_unit *unit)
{
    if (unit->sequences)
        return unit->sequences;
    unit->sequences = g_array_new(FALSE, FALSE, sizeof(struct debug_sequence));
    unit->lines = g_array_new(FALSE, FALSE, sizeof(struct debug_line));
    unit->folders = g_array_new(FALSE, TRUE, sizeof(struct debug_file));
    unit->files = g_array_new(FALSE, TRUE, sizeof(struct debug_file));
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct debug_sequence));
    Dwarf_Attribute attribute;
    Dwarf_Word program;
    if (dwarf_formudata(dwarf_attr(&unit->die, DW_AT_stmt_list, &attribute), &program) == 0)
        debug_read_lines(info, program, unit, all);

    g_array_sort(all, debug_by_start);
    uint64_t reached = 1;
    for (guint i = 0; i < all->len; i++) {
        const struct debug_sequence *each = &g_array_index(all, struct debug_sequence, i);
        if (each->start >= reached && each->end - each->start <= INT32_MAX &&
            debug_is_code(info, each->start)) {
            g_array_append_vals(unit->sequences, each, 1);
            reached = each->end;
        }
    }
    if (debug_count_through(all, 0) > 0 && debug_info_function_at(info, 0))
        add_sequence_at_zero(info, unit, all);
    return unit->sequences;
}

/* Whether the unit's list has each function that the symbol table shows in the sequence. */
static bool knows_functions(const struct debug_info *info, const struct debug_unit *unit,
                            const struct debug_sequence *sequence)
{
    guint end = debug_count_through(info->functions, sequence->end - 1);
    for (guint i = MAX(debug_count_through(info->functions, sequence->start), 1) - 1; i < end;
         i++) {
        uint64_t start = g_array_index(info->functions, struct debug_function, i).start;
        guint count = debug_count_through(unit->functions, start);
        if (count == 0 || start >= g_array_index(unit->functions, struct debug_span, count - 1).end)
            return false;
    }
    return true;
}

static void find_calls(struct debug_info *info, struct debug_unit *unit,
                       const struct debug_sequence *sequence, GArray *calls)
{
    debug_find_functions(info, unit, false);
    debug_find_functions(info, unit, !knows_functions(info, unit, sequence));
    for (guint i = debug_count_through(unit->functions, sequence->end - 1); i-- > 0;) {
        struct debug_span *function = &g_array_index(unit->functions, struct debug_span, i);
        if (function->end <= sequence->start)
            break;
        debug_find_calls(info, unit, &function->function, calls);
    }
    g_array_sort(calls, debug_by_start);
}

/* The innermost call at `address`, which only ever grows. Lowers `*end` to where that may change.
 */
static const struct debug_inlined *call_at(struct sweep *sweep, uint64_t address, uint64_t *end)
{
    for (; sweep->next < sweep->calls->len; sweep->next++) {
        const struct debug_span *next =
            &g_array_index(sweep->calls, struct debug_span, sweep->next);
        if (next->start > address) {
            *end = MIN(*end, next->start);
            break;
        }
        g_array_append_vals(sweep->open, next, 1);
    }
    const struct debug_inlined *innermost = NULL;
    for (guint i = sweep->open->len; i-- > 0;) {
        const struct debug_span *open = &g_array_index(sweep->open, struct debug_span, i);
        if (open->end <= address) {
            g_array_remove_index(sweep->open, i);
        } else if (!innermost || open->call->depth > innermost->depth) {
            innermost = open->call;
            *end = MIN(*end, open->end);
        }
    }
    return innermost;
}

static void add_row(GArray *rows, const struct debug_row *row)
{
    struct debug_row *last =
        rows->len ? &g_array_index(rows, struct debug_row, rows->len - 1) : NULL;
    if (last && last->line == row->line && last->file == row->file && last->inlined == row->inlined)
        last->size += row->size;
    else
        g_array_append_vals(rows, row, 1);
}

GArray *debug_rows(struct debug_info *info, struct debug_unit *unit,
                   struct debug_sequence *sequence)
{
    if (sequence->rows)
        return sequence->rows;
    sequence->rows = g_array_sized_new(FALSE, FALSE, sizeof(struct debug_row), sequence->count);
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(struct debug_span));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(struct debug_span));
    struct sweep sweep = {calls, open, 0};
    find_calls(info, unit, sequence, calls);

    const struct debug_line *line = &g_array_index(unit->lines, struct debug_line, sequence->first);
    for (guint i = 0; i < sequence->count; i++, line++) {
        struct debug_row row = {line->start, 0, line->line, debug_path(info, unit, line->file),
                                NULL};
        for (; row.start < line[1].start; row.start += row.size) {
            uint64_t end = line[1].start;
            row.inlined = call_at(&sweep, row.start, &end);
            row.size = (uint32_t)(end - row.start);
            add_row(sequence->rows, &row);
        }
    }
    return sequence->rows;
}

void debug_unit_clear(gpointer pointer)
{
    struct debug_unit *unit = pointer;
    for (guint i = 0; unit->sequences && i < unit->sequences->len; i++)
        g_clear_pointer(&g_array_index(unit->sequences, struct debug_sequence, i).rows,
                        g_array_unref);
    g_clear_pointer(&unit->sequences, g_array_unref);
    g_clear_pointer(&unit->lines, g_array_unref);
    g_clear_pointer(&unit->functions, g_array_unref);
    g_clear_pointer(&unit->folders, g_array_unref);
    g_clear_pointer(&unit->files, g_array_unref);
}
