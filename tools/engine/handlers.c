#include "handlers.h"

#include "../../core/packed_format.h"
#include "call_sites.h"
#include "procedures.h"

enum {
    PAGE = 1 << UNSPOOL_HANDLERS_PAGE_BITS,
    WRAP = 1 << 16, /* where a row's offset starts again */
    /* What 16-bit distances reach, less the room that one more site can take. */
    FULL = WRAP - 8192,
    MAX_REGION = 1 << 20
};

struct row {
    uint32_t last;
    uint16_t record;
};

/* Records are found by their distance from the region, so each new one goes in front. */
struct region {
    unspool_word start;
    struct table_writer records;
    GHashTable *distances; /* of the records, by their bytes */
    GArray *rows;
};

static struct table_writer new_record(const struct region *region)
{
    return (struct table_writer){g_byte_array_new(), region->records.is_big_endian};
}

static uint16_t add_record(struct region *region, struct table_writer *record)
{
    table_align(record, UNSPOOL_WORD);
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(record->bytes);
    guint distance = GPOINTER_TO_UINT(g_hash_table_lookup(region->distances, bytes));
    if (distance == 0) {
        g_byte_array_prepend(region->records.bytes, g_bytes_get_data(bytes, NULL),
                             (guint)g_bytes_get_size(bytes));
        distance = region->records.bytes->len;
        g_hash_table_insert(region->distances, g_bytes_ref(bytes), GUINT_TO_POINTER(distance));
    }
    return (uint16_t)distance;
}

static uint16_t add_shape(struct region *region, const struct unspool_shape *shape)
{
    struct table_writer record = new_record(region);
    table_append_zeros(&record, offsetof(struct unspool_shape, moves));
    TABLE_SET_FIELD(&record, 0, unspool_shape, size, shape->size);
    TABLE_SET_FIELD(&record, 0, unspool_shape, depth, shape->depth);
    TABLE_SET_FIELD(&record, 0, unspool_shape, base, shape->base);
    TABLE_SET_FIELD(&record, 0, unspool_shape, short_at, shape->short_at);
    TABLE_SET_FIELD(&record, 0, unspool_shape, arguments, shape->arguments);
    const struct unspool_move *move = shape->moves;
    do {
        table_append(&record, move->to, sizeof move->to);
        table_append(&record, (uint16_t)move->from, sizeof move->from);
    } while (move++->to != 0);
    return add_record(region, &record);
}

static uint16_t add_catches(struct region *region, const struct call_site *site)
{
    if (site->pad == 0 || site->pad - region->start + INT32_MAX > UINT32_MAX - 1)
        return UNSPOOL_ASK_PERSONALITY;
    if (!site->catches)
        return UNSPOOL_ONLY_CLEANS;
    struct table_writer record = new_record(region);
    for (guint i = 0; i < site->catches->len; i++) {
        const struct unspool_catch *clause = &g_array_index(site->catches, struct unspool_catch, i);
        table_append(&record, clause->type, UNSPOOL_WORD);
        table_append(&record, (unspool_word)clause->selector, UNSPOOL_WORD);
    }
    return add_record(region, &record);
}

static uint16_t add_site(struct region *region, const struct call_site *site)
{
    if (site->shape.depth == 0)
        return 0;
    uint16_t shape = add_shape(region, &site->shape);
    if (!site->lands)
        return shape;
    uint16_t catches = add_catches(region, site);
    struct table_writer record = new_record(region);
    table_append_zeros(&record, sizeof(struct unspool_landing));
    if (catches != UNSPOOL_ASK_PERSONALITY)
        TABLE_SET_FIELD(&record, 0, unspool_landing, pad, (uint32_t)(site->pad - region->start));
    TABLE_SET_FIELD(&record, 0, unspool_landing, shape, shape);
    TABLE_SET_FIELD(&record, 0, unspool_landing, catches, catches);
    return add_record(region, &record) | UNSPOOL_ROW_LANDS;
}

/* Each row reaches back to the one before it, as nothing returns to the addresses between. */
static void add_row(GArray *rows, uint32_t last, uint16_t record)
{
    for (;;) {
        struct row *previous = rows->len ? &g_array_index(rows, struct row, rows->len - 1) : NULL;
        uint32_t first = previous ? previous->last + 1 : 0;
        struct row row = {MIN(last, first | (WRAP - 1)), record};
        if (previous && previous->record == record && first % WRAP != 0)
            *previous = row;
        else
            g_array_append_val(rows, row);
        if (row.last == last)
            return;
    }
}

static uint32_t index_size(uint32_t size)
{
    uint32_t pages = (size + PAGE - 1) / PAGE;
    return (uint32_t)offsetof(struct unspool_handlers_region, pages) + (2 * pages + 3) / 4 * 4;
}

static uint32_t write_region(const struct region *region, struct table_writer *table)
{
    const struct row *rows = (const void *)region->rows->data;
    uint32_t size = rows[region->rows->len - 1].last + 1;
    table_align(table, UNSPOOL_WORD);
    g_byte_array_append(table->bytes, region->records.bytes->data, region->records.bytes->len);
    uint32_t at = table_append_zeros(table, offsetof(struct unspool_handlers_region, pages));
    TABLE_SET_FIELD(table, at, unspool_handlers_region, start, region->start);
    TABLE_SET_FIELD(table, at, unspool_handlers_region, size, size);
    for (uint32_t page = 0, row = 0; page < size; page += PAGE) {
        while (rows[row].last < page)
            row++;
        table_append(table, index_size(size) + row * sizeof(struct unspool_handlers_row), 2);
    }
    table_align(table, 4);
    for (guint i = 0; i < region->rows->len; i++) {
        table_append(table, rows[i].last % WRAP, 2);
        table_append(table, rows[i].record, 2);
    }
    return at;
}

/* Writes one region from site `*done` on, as far as its 16-bit fields reach. */
static uint32_t write_part(const GArray *sites, guint *done, struct table_writer *table)
{
    g_autoptr(GByteArray) records = g_byte_array_new();
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct row));
    g_autoptr(GHashTable) distances =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    const struct call_site *site = &g_array_index(sites, struct call_site, *done);
    struct region region = {site->return_address, {records, table->is_big_endian}, distances, rows};

    for (; *done < sites->len; ++*done, site++) {
        unspool_word offset = site->return_address - region.start;
        if (offset >= MAX_REGION || records->len > FULL ||
            index_size((uint32_t)offset) + rows->len * sizeof(struct unspool_handlers_row) > FULL)
            break;
        add_row(rows, (uint32_t)offset, add_site(&region, site));
    }
    return write_region(&region, table);
}

static void write_functions(const GArray *procedures, uint32_t header, struct table_writer *table)
{
    table_align(table, UNSPOOL_WORD);
    uint32_t at =
        table_append_zeros(table, procedures->len * sizeof(struct unspool_handlers_function));
    TABLE_SET_FIELD(table, header, unspool_handlers, functions, at);
    TABLE_SET_FIELD(table, header, unspool_handlers, function_count, procedures->len);
    for (guint i = 0; i < procedures->len; i++, at += sizeof(struct unspool_handlers_function)) {
        const struct unspool_procedure *procedure =
            &g_array_index(procedures, struct unspool_procedure, i);
        TABLE_SET_FIELD(table, at, unspool_handlers_function, start, procedure->start);
        TABLE_SET_FIELD(table, at, unspool_handlers_function, size,
                        procedure->end - procedure->start);
        if (procedure->personality == 0)
            continue;
        TABLE_SET_FIELD(table, at, unspool_handlers_function, details, table->bytes->len);
        table_append(table, procedure->personality, UNSPOOL_WORD);
        table_append(table, procedure->lsda, UNSPOOL_WORD);
        table_append(table, procedure->info, UNSPOOL_WORD);
    }
}

static bool links(const struct elf_file *elf, const char *name)
{
    return elf_file_symbol(elf, name) != NULL;
}

/* A throw from a trap handler leaves frames between their calls, where only whole rules hold. */
static bool has_signal_frames(const struct code_map *map)
{
    for (guint number = 0; number < map->rules->len; number++) {
        if (((const struct whole_rule *)g_ptr_array_index(map->rules, number))->interrupts)
            return true;
    }
    return false;
}

void write_handlers(struct code_map *map, const struct elf_file *elf, struct table_writer *table,
                    struct pack_summary *summary)
{
    if (!links(elf, "unspool_cursor_leave"))
        return;
    uint32_t before = table->bytes->len;
    uint32_t header = table_align(table, 4);
    table_append_zeros(table, sizeof(struct unspool_handlers));
    TABLE_SET_FIELD(table, 0, unspool_packed_header, handlers, header);
    map->keeps_every_column = links(elf, "unspool_cursor_from_context") || has_signal_frames(map);

    g_autoptr(GArray) procedures = find_procedures(map, elf, links(elf, "unspool_find_procedure"));
    write_functions(procedures, header, table);

    uint32_t link = header + (uint32_t)offsetof(struct unspool_handlers, first_region);
    for (guint i = 0; i < map->stretches->len; i++) {
        const struct stretch *stretch = &g_array_index(map->stretches, struct stretch, i);
        g_autoptr(GArray) sites = find_call_sites(map, stretch, elf, procedures);
        for (guint done = 0; done < sites->len;) {
            uint32_t region = write_part(sites, &done, table);
            table_set(table, link, region, 4);
            link = region + (uint32_t)offsetof(struct unspool_handlers_region, next);
        }
    }
    summary->handler_bytes = table->bytes->len - before;
}
