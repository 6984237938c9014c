#include "entries.h"

#include <string.h>

#include "../../core/packed_format.h"

static const struct whole_rule *rule_of(const struct code_map *map, guint number)
{
    return g_ptr_array_index(map->rules, number);
}

static unspool_word base_bit(unspool_place place)
{
    unsigned column = unspool_place_base(place) - UNSPOOL_FROM_COLUMN;
    return column < UNSPOOL_COLUMNS ? UNSPOOL_BIT(column) & UNSPOOL_PRESERVED : 0;
}

/* A backtrace's own columns, and any preserved register that one of those is found through. */
static unspool_word needed_columns(const struct code_map *map, const bool *used)
{
    unspool_word kept = UNSPOOL_FIRST_COLUMNS(UNSPOOL_SHORT_COLUMNS);
    for (unspool_word before = 0; before != kept;) {
        before = kept;
        for (guint number = 0; number < map->rules->len; number++) {
            const struct whole_rule *rule = rule_of(map, number);
            kept |= used[number] ? base_bit(rule->cfa) : 0;
            for (unsigned column = 0; used[number] && column < UNSPOOL_COLUMNS; column++)
                kept |= kept >> column & 1 ? base_bit(rule->place[column]) : 0;
        }
    }
    return kept;
}

static bool *find_used_rules(const struct code_map *map)
{
    bool *used = g_new0(bool, map->rules->len);
    for (guint i = 0; i < map->stretches->len; i++) {
        const struct stretch *stretch = &g_array_index(map->stretches, struct stretch, i);
        for (size_t at = 0; at < stretch->size / GRANULE; at++)
            used[stretch->rule_numbers[at]] = true;
    }
    return used;
}

static void drop_columns(struct code_map *map, unspool_word kept)
{
    guint count = map->rules->len;
    g_autofree uint32_t *renumbered = g_new(uint32_t, count);
    for (guint number = 0; number < count; number++) {
        struct whole_rule rule = *rule_of(map, number);
        for (unsigned column = 0; column < UNSPOOL_COLUMNS && !rule.interrupts; column++) {
            if (!(kept >> column & 1))
                rule.place[column] = UNSPOOL_SAME;
        }
        for (unsigned column = UNSPOOL_COLUMNS; column < UNSPOOL_RESTORED_COLUMNS; column++)
            rule.place[column] = map->keeps_every_column ? rule.place[column] : UNSPOOL_SAME;
        renumbered[number] = code_map_number(map, &rule);
    }
    for (guint i = 0; i < map->stretches->len; i++) {
        const struct stretch *stretch = &g_array_index(map->stretches, struct stretch, i);
        for (size_t at = 0; at < stretch->size / GRANULE; at++)
            stretch->rule_numbers[at] = renumbered[stretch->rule_numbers[at]];
    }
}

static uint32_t write_record(struct table_writer *table, const struct whole_rule *rule)
{
    /* A step tells a record's offset from a stop reason by its size. */
    if (table->bytes->len < UNSPOOL_STEP_USE_RULE)
        table_align(table, UNSPOOL_STEP_USE_RULE);
    uint32_t record = table_append_zeros(table, UNSPOOL_PACKED_COLUMNS_AT);
    unsigned count = 0;
    for (unsigned column = 0; column < UNSPOOL_RESTORED_COLUMNS; column++) {
        if (rule->place[column] != UNSPOOL_SAME) {
            table_append(table, column, 1);
            count++;
        }
    }
    table_align(table, 4);
    for (unsigned column = 0; column < UNSPOOL_RESTORED_COLUMNS; column++) {
        if (rule->place[column] != UNSPOOL_SAME)
            table_append(table, rule->place[column], 4);
    }
    TABLE_SET_FIELD(table, record, unspool_packed_rule, cfa, rule->cfa);
    TABLE_SET_FIELD(table, record, unspool_packed_rule, interrupts, rule->interrupts);
    TABLE_SET_FIELD(table, record, unspool_packed_rule, count, count);
    return record;
}

static struct entry write_entry(struct table_writer *table, const struct whole_rule *whole)
{
    if (whole->stop != UNSPOOL_OK)
        return (struct entry){unspool_stop_step(whole->stop), 0};
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    rule->interrupts = whole->interrupts;
    rule->cfa = whole->cfa;
    memcpy(rule->place, whole->place, UNSPOOL_SHORT_COLUMNS * sizeof(unspool_place));

    struct entry entry = {unspool_step_from_rule(rule), 0};
    if (entry.step == UNSPOOL_STEP_USE_RULE)
        return (struct entry){write_record(table, whole), 0};
    for (unsigned column = UNSPOOL_SHORT_COLUMNS; column < UNSPOOL_RESTORED_COLUMNS; column++) {
        if (whole->place[column] != UNSPOOL_SAME)
            return (struct entry){entry.step, write_record(table, whole)};
    }
    return entry;
}

GArray *write_entries(struct code_map *map, struct table_writer *table)
{
    g_autofree bool *used_before = find_used_rules(map);
    unspool_word kept =
        needed_columns(map, used_before) | (map->keeps_every_column ? UNSPOOL_PRESERVED : 0);
    TABLE_SET_FIELD(table, 0, unspool_packed_header, kept_columns, kept);
    drop_columns(map, kept);

    g_autofree bool *used = find_used_rules(map);
    GArray *entries = g_array_new(FALSE, TRUE, sizeof(struct entry));
    g_array_set_size(entries, map->rules->len);
    for (guint number = 0; number < map->rules->len; number++) {
        if (used[number])
            g_array_index(entries, struct entry, number) = write_entry(table, rule_of(map, number));
    }
    return entries;
}
