#include "regions.h"

#include "../../core/packed_format.h"
#include "entries.h"

enum {
    ROW_BITS = 16,
    MAX_HALFWORDS = UINT16_MAX,
    MIN_OFFSET_BITS = 3,
    MAX_OFFSET_BITS = 8,
    /* Each row that a lookup passes costs three instructions, and a page four bytes. */
    FAST_ROWS_A_PAGE = 3,
    SMALL_ROWS_A_PAGE = 9,
    BUDGET_PERCENT = 5
};

/* A region as it is being filled. Sizes and positions in the code count granules. */
struct region {
    unspool_word start;
    size_t size;
    unsigned offset_bits;
    GArray *index, *rows; /* uint16_t; the index counts from the first row */
    GArray *rules;        /* uint32_t: the rule number of each step */
    uint32_t *step_of;    /* for each rule number, 1 + its step's, or 0 */
    GHashTable *pages;    /* the position of each distinct list of rows */
};

static size_t max_steps(unsigned offset_bits)
{
    return (size_t)1 << (ROW_BITS - offset_bits);
}

static size_t count_rows(const uint32_t *numbers, size_t count)
{
    size_t rows = 1;
    for (size_t i = 1; i < count; i++)
        rows += numbers[i] != numbers[i - 1];
    return rows;
}

static unsigned choose_offset_bits(const struct stretch *stretch, guint rule_count)
{
    size_t granules = stretch->size / GRANULE;
    size_t rows = count_rows(stretch->rule_numbers, granules);
    g_autofree bool *seen = g_new0(bool, rule_count);
    size_t distinct = 0;
    for (size_t i = 0; i < granules; i++) {
        distinct += !seen[stretch->rule_numbers[i]];
        seen[stretch->rule_numbers[i]] = true;
    }
    unsigned small = MAX_OFFSET_BITS;
    while (small > MIN_OFFSET_BITS && (rows << small > SMALL_ROWS_A_PAGE * granules ||
                                       distinct + (1U << small) / 4 > max_steps(small)))
        small--;
    unsigned bits = small;
    while (bits > MIN_OFFSET_BITS && rows << bits > FAST_ROWS_A_PAGE * granules)
        bits--;

        /* Speed gives way to size only where that brings the table within its budget. */
#define PERCENT(bits)                                                                              \
    (100.0 * (double)(2 * rows + 4 * distinct + 4 * (granules >> (bits))) / (double)stretch->size)
    while (bits < small && PERCENT(bits) > BUDGET_PERCENT && PERCENT(small) <= BUDGET_PERCENT)
        bits++;
#undef PERCENT
    return bits;
}

static bool has_room_for_page(const struct region *region, size_t rows)
{
    /* At worst, each row brings a step of two halfwords. */
    size_t halfwords = region->rows->len + 2 * region->rules->len + 3 * rows + UNSPOOL_WORD;
    return halfwords <= MAX_HALFWORDS && region->index->len < MAX_HALFWORDS &&
           region->rules->len + rows <= max_steps(region->offset_bits);
}

static uint16_t make_row(struct region *region, size_t last, uint32_t number)
{
    if (region->step_of[number] == 0) {
        g_array_append_val(region->rules, number);
        region->step_of[number] = region->rules->len;
    }
    unsigned number_bits = ROW_BITS - region->offset_bits;
    uint32_t step = -region->step_of[number];
    return (uint16_t)(last << number_bits | step % (1U << number_bits));
}

static void add_page(struct region *region, const uint32_t *numbers, size_t count)
{
    uint16_t rows[1 << MAX_OFFSET_BITS];
    guint used = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 == count || numbers[i + 1] != numbers[i])
            rows[used++] = make_row(region, i, numbers[i]);
    }
    GBytes *key = g_bytes_new(rows, used * sizeof rows[0]);
    gpointer found = GUINT_TO_POINTER(region->rows->len);
    if (!g_hash_table_lookup_extended(region->pages, key, NULL, &found)) {
        found = GUINT_TO_POINTER(region->rows->len);
        g_array_append_vals(region->rows, rows, used);
    }
    g_hash_table_replace(region->pages, key, found);
    uint16_t position = (uint16_t)GPOINTER_TO_UINT(found);
    g_array_append_val(region->index, position);
    region->size += count;
}

static struct entry entry_of(const struct region *region, const GArray *entries, guint step)
{
    return g_array_index(entries, struct entry, g_array_index(region->rules, uint32_t, step));
}

static uint32_t write_record_list(const struct region *region, const GArray *entries,
                                  struct table_writer *table)
{
    bool any = false;
    for (guint step = 0; step < region->rules->len; step++)
        any |= entry_of(region, entries, step).record != 0;
    uint32_t list = any ? table_align(table, 4) : 0;
    for (guint step = 0; any && step < region->rules->len; step++)
        table_append(table, entry_of(region, entries, step).record, 4);
    return list;
}

static uint32_t write_region(const struct region *region, const GArray *entries,
                             struct table_writer *table)
{
    uint32_t records = write_record_list(region, entries, table);
    /* Any number that the mask lets through has to stay inside the table. */
    uint32_t numbers = 1U << g_bit_storage(region->rules->len - 1);
    uint32_t below = 2 * region->rows->len + 4 * region->rules->len;
    uint32_t at = MAX(table->bytes->len + below, 4 * numbers);
    at += -at % UNSPOOL_WORD;
    table_append_zeros(table, at - below - table->bytes->len);

    for (guint row = 0; row < region->rows->len; row++)
        table_append(table, g_array_index(region->rows, uint16_t, row), 2);
    for (guint step = region->rules->len; step-- > 0;)
        table_append(table, entry_of(region, entries, step).step, 4);
    table_append_zeros(table, UNSPOOL_PACKED_INDEX_AT);
    for (guint page = 0; page < region->index->len; page++)
        table_append(table, below / 2 - g_array_index(region->index, uint16_t, page), 2);

#define SET(field, value) TABLE_SET_FIELD(table, at, unspool_packed_region, field, value)
    SET(last_row, UNSPOOL_PACKED_LAST_ROW);
    SET(reach, below / 2);
    SET(step_mask, -numbers);
    SET(key_shift, ROW_BITS - region->offset_bits - UNSPOOL_CODE_ALIGN_BITS);
    SET(start, region->start);
    SET(size, region->size * GRANULE);
    SET(rules, records);
#undef SET
    return at;
}

/* Writes one region from granule `*done` of the stretch on, as far as its 16-bit fields reach. */
static uint32_t write_part(const struct stretch *stretch, size_t *done, unsigned offset_bits,
                           const GArray *entries, struct table_writer *table,
                           struct pack_summary *summary)
{
    g_autoptr(GArray) index = g_array_new(FALSE, FALSE, sizeof(uint16_t));
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(uint16_t));
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autofree uint32_t *step_of = g_new0(uint32_t, entries->len);
    g_autoptr(GHashTable) pages =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    unspool_word start = stretch->start + (unspool_word)*done * GRANULE;
    struct region region = {start, 0, offset_bits, index, rows, rules, step_of, pages};

    while (*done < stretch->size / GRANULE) {
        const uint32_t *numbers = stretch->rule_numbers + *done;
        size_t count = MIN((size_t)1 << offset_bits, stretch->size / GRANULE - *done);
        if (!has_room_for_page(&region, count_rows(numbers, count)))
            break;
        add_page(&region, numbers, count);
        *done += count;
    }
    summary->rows += rows->len;
    summary->steps += rules->len;
    return write_region(&region, entries, table);
}

/* A backtrace takes any address inside a region for a frame. */
static GArray *without_holes(const struct code_map *map)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(struct stretch));
    for (guint i = 0; i < map->stretches->len; i++) {
        const struct stretch *whole = &g_array_index(map->stretches, struct stretch, i);
        size_t count = whole->size / GRANULE;
        for (size_t first = 0, end = 0; first < count; first = ++end) {
            while (end < count && whole->rule_numbers[end] != RULE_NOT_CODE)
                end++;
            struct stretch part = {whole->start + (unspool_word)first * GRANULE,
                                   (unspool_word)(end - first) * GRANULE,
                                   whole->rule_numbers + first};
            if (part.size > 0)
                g_array_append_val(parts, part);
        }
    }
    return parts;
}

static gint largest_first(gconstpointer left, gconstpointer right)
{
    const struct stretch *a = left;
    const struct stretch *b = right;
    return (a->size < b->size) - (a->size > b->size);
}

void write_regions(struct code_map *map, struct table_writer *table, struct pack_summary *summary)
{
    g_autoptr(GArray) entries = write_entries(map, table);
    g_autoptr(GArray) stretches = without_holes(map);
    g_array_sort(stretches, largest_first); /* the device tries the regions in turn */

    uint32_t link = offsetof(struct unspool_packed_header, first_region);
    for (guint i = 0; i < stretches->len; i++) {
        const struct stretch *stretch = &g_array_index(stretches, struct stretch, i);
        unsigned offset_bits = choose_offset_bits(stretch, entries->len);
        summary->code_bytes += stretch->size;
        for (size_t done = 0; done < stretch->size / GRANULE;) {
            uint32_t region = write_part(stretch, &done, offset_bits, entries, table, summary);
            table_set(table, link, region, 4);
            link = region + (uint32_t)offsetof(struct unspool_packed_region, next);
        }
    }
}
