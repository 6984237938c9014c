/* The hash table of core/symbols_hash.h. */
#include <elf.h>
#include <string.h>

#include "../core/symbols_hash.h"
#include "pack_parts.h"

/* The table grows until finding a name takes no more buckets than this, on average. */
#define MEAN_BUCKETS 1.17

struct entry {
    const struct elf_symbol *symbol;
    uint64_t pointer;
    uint32_t length, hash;
    unsigned size; /* in a bucket */
    bool is_long;
    uint32_t offset; /* from the first bucket; 0 until it has a place */
};

/* A static has to be the only symbol of its name. Dots mark the compiler's own. */
static GArray *choose_entries(const struct elf_file *elf)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    const struct elf_symbol *all = (const struct elf_symbol *)elf->symbols->data;
    for (const struct elf_symbol *each = all; each < all + elf->symbols->len; each++) {
        bool is_static = each->kind == ELF_FUNCTION || each->kind == ELF_OBJECT;
        if (!each->is_global && (!is_static || strchr(each->name, '.')))
            continue;
        const struct elf_symbol *rival = NULL;
        bool is_taken = g_hash_table_lookup_extended(owners, each->name, NULL, (gpointer *)&rival);
        if (!(rival && rival->is_global))
            g_hash_table_insert(owners, (gpointer)each->name,
                                is_taken && !each->is_global ? NULL : (gpointer)each);
    }

    GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    for (const struct elf_symbol *each = all; each < all + elf->symbols->len; each++) {
        if (g_hash_table_lookup(owners, each->name) != each)
            continue;
        struct entry entry = {.symbol = each};
        size_t length;
        entry.hash = unspool_hash_name((const uint8_t *)each->name, &length);
        entry.length = (uint32_t)length;
        entry.size = 1 + entry.length + elf->word_size;
        entry.is_long = entry.size >= UNSPOOL_BUCKET;
        entry.size = entry.is_long ? UNSPOOL_LONG_ENTRY : entry.size;
        g_array_append_val(entries, entry);
    }
    return entries;
}

/* Short ones first, since more of them fit; and never by address, which changes when the room does.
 */
static gint by_size_and_name(gconstpointer left, gconstpointer right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    return a->size != b->size ? (int)a->size - (int)b->size
                              : strcmp(a->symbol->name, b->symbol->name);
}

static bool try_bucket(struct entry *entry, uint8_t *used, uint32_t index)
{
    if (1 + used[index] + entry->size > UNSPOOL_BUCKET)
        return false;
    entry->offset = index * UNSPOOL_BUCKET + 1 + used[index];
    used[index] = (uint8_t)(used[index] + entry->size);
    return true;
}

/* Gives every entry a place, unless that takes more than `patience` steps to a further bucket. */
static bool place_all(GArray *entries, uint32_t buckets, uint8_t *filters, double patience)
{
    struct entry *all = (struct entry *)entries->data;
    g_autofree uint8_t *used = g_malloc0(buckets);
    memset(filters, 0, buckets);
    for (struct entry *each = all; each < all + entries->len; each++) {
        each->offset = 0;
        try_bucket(each, used, unspool_home_bucket(each->hash, buckets));
    }
    for (struct entry *each = all; each < all + entries->len; each++) {
        for (uint32_t index = unspool_home_bucket(each->hash, buckets); each->offset == 0;) {
            if (--patience < 0)
                return false;
            filters[index] |= (uint8_t)unspool_filter_bit(each->hash);
            index = (index + 1) % buckets;
            try_bucket(each, used, index);
        }
    }
    return true;
}

static void write_entry(const struct elf_file *elf, struct table_writer *table, uint32_t names,
                        uint32_t at, const struct entry *entry)
{
    table_set(table, at++, entry->is_long ? UNSPOOL_LONG_NAME : entry->length, 1);
    if (entry->is_long) {
        table_set(table, at, entry->hash, 4);
        uint32_t record = table_append(table, entry->length, 4);
        table_set(table, at + 4, record - names, 4);
        at = table_append_zeros(table, entry->length + elf->word_size);
    }
    memcpy(table->bytes->data + at, entry->symbol->name, entry->length);
    table_set(table, at + entry->length, entry->pointer, elf->word_size);
}

/* On IA-64 a pointer to a function is that of its descriptor in .opd: its entry, then its gp. The
 * firmware makes one for a function that has none. */
static void find_pointers(const struct elf_file *elf, GArray *entries)
{
    g_autoptr(GHashTable) descriptors = g_hash_table_new(g_int64_hash, g_int64_equal);
    const struct elf_section *opd = elf->machine == EM_IA_64 ? elf_file_section(elf, ".opd") : NULL;
    g_autofree uint64_t *words = opd && opd->bytes ? g_memdup2(opd->bytes, opd->size) : NULL;
    for (size_t i = 0; words && i < opd->size / (2 * sizeof *words); i++) {
        words[2 * i] = GUINT64_FROM_LE(words[2 * i]);
        g_hash_table_add(descriptors, &words[2 * i]);
    }
    for (guint i = 0; i < entries->len; i++) {
        struct entry *entry = &g_array_index(entries, struct entry, i);
        const struct elf_symbol *symbol = entry->symbol;
        const uint64_t *found = g_hash_table_lookup(descriptors, &symbol->address);
        entry->pointer = words && found ? opd->address + (uint64_t)(found - words) * sizeof *words
                                        : symbol->address | symbol->is_compressed;
    }
}

guint write_hash_table(const struct elf_file *elf, struct table_writer *table, uint32_t names)
{
    g_autoptr(GArray) entries = choose_entries(elf);
    find_pointers(elf, entries);
    g_array_sort(entries, by_size_and_name);
    g_autofree uint8_t *filters = NULL;
    uint32_t buckets = entries->len / 4;
    double patience = (MEAN_BUCKETS - 1) * entries->len;
    do {
        buckets += buckets / 16 + 1;
        filters = g_realloc(filters, buckets);
        /* Names with one hash stay together in a table of any size. */
        patience *= buckets > 8 * entries->len ? 4 : 1;
    } while (!place_all(entries, buckets, filters, patience));

    /* The padding is the same in all, so that the size does not depend on the table's address. */
    uint64_t address = elf_file_symbol(elf, "unspool_table")->address + table->bytes->len;
    uint32_t first = table_append_zeros(table, (buckets + 1UL) * UNSPOOL_BUCKET) +
                     (uint32_t)(-address % UNSPOOL_BUCKET);
    TABLE_SET_FIELD(table, names, unspool_packed_part, first_bucket, first - names);
    TABLE_SET_FIELD(table, names, unspool_packed_part, buckets, buckets);
    for (uint32_t i = 0; i < buckets; i++)
        table_set(table, first + i * UNSPOOL_BUCKET, filters[i], 1);
    for (guint i = 0; i < entries->len; i++) {
        const struct entry *entry = &g_array_index(entries, struct entry, i);
        write_entry(elf, table, names, first + entry->offset, entry);
    }
    return entries->len;
}
