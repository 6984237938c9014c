/* Byte-pair compression: again and again, a byte that no text uses takes the place of the most
 * frequent pair of bytes. */
#include <string.h>

#include "pack_parts.h"
#include "text.h"

G_STATIC_ASSERT((int)TEXT_NAME_LIMIT <= (int)UNSPOOL_TEXT_MAX);

enum {
    PAIR_COST = 2,
    ALL_PAIRS = 1 << 16
};

struct text {
    uint32_t length, offset;
    uint8_t bytes[];
};

struct texts {
    GHashTable *by_spelling;
    GPtrArray *in_order;
};

struct texts *texts_new(void)
{
    struct texts *texts = g_new(struct texts, 1);
    texts->by_spelling = g_hash_table_new(g_str_hash, g_str_equal);
    texts->in_order = g_ptr_array_new_with_free_func(g_free);
    return texts;
}

void texts_free(struct texts *texts)
{
    g_hash_table_unref(texts->by_spelling);
    g_ptr_array_unref(texts->in_order);
    g_free(texts);
}

void texts_add(struct texts *texts, const char *text)
{
    if (g_hash_table_contains(texts->by_spelling, text))
        return;
    size_t length = strlen(text);
    struct text *entry = g_malloc0(sizeof *entry + length + 1);
    entry->length = (uint32_t)length;
    memcpy(entry->bytes, text, length + 1);
    g_hash_table_insert(texts->by_spelling, (gpointer)text, entry);
    g_ptr_array_add(texts->in_order, entry);
}

static void count_pairs(const struct text *text, int32_t *counts, int32_t weight)
{
    for (uint32_t i = 1; i < text->length; i++)
        counts[text->bytes[i - 1] << 8 | text->bytes[i]] += weight;
}

static void replace_pair(struct text *text, const uint8_t pair[2], uint8_t byte, int32_t *counts)
{
    if (!memmem(text->bytes, text->length, pair, 2))
        return;
    count_pairs(text, counts, -1);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < text->length; i++) {
        bool matches = i + 1 < text->length && memcmp(text->bytes + i, pair, 2) == 0;
        text->bytes[kept++] = matches ? byte : text->bytes[i];
        i += matches;
    }
    text->length = kept;
    count_pairs(text, counts, 1);
}

/* How many bytes the device has waiting, at most, while it expands a pair. */
static unsigned depth_of(const uint8_t *depths, unsigned pair)
{
    return MAX(depths[pair >> 8] + 1U, depths[pair & 0xff]);
}

void texts_compress(struct texts *texts, GByteArray *bytes)
{
    struct text **all = (struct text **)texts->in_order->pdata;
    g_autofree int32_t *counts = g_new0(int32_t, ALL_PAIRS);
    bool is_literal[256] = {false};
    uint8_t depths[256] = {0};
    for (guint i = 0; i < texts->in_order->len; i++) {
        count_pairs(all[i], counts, 1);
        for (uint32_t at = 0; at < all[i]->length; at++)
            is_literal[all[i]->bytes[at]] = true;
    }

    guint needed = bytes->len;
    for (unsigned number = 0; number < UNSPOOL_PAIRS; number++) {
        uint8_t byte = (uint8_t)(UNSPOOL_FIRST_PAIR + number);
        uint8_t pair[2] = {byte, 0};
        int32_t best = PAIR_COST;
        for (unsigned each = 0; each < ALL_PAIRS && !is_literal[byte]; each++) {
            if (counts[each] > best && depth_of(depths, each) <= UNSPOOL_PAIR_DEPTH) {
                best = counts[each];
                pair[0] = (uint8_t)(each >> 8);
                pair[1] = (uint8_t)each;
                depths[byte] = (uint8_t)depth_of(depths, each);
            }
        }
        for (guint i = 0; best > PAIR_COST && i < texts->in_order->len; i++)
            replace_pair(all[i], pair, byte, counts);
        g_byte_array_append(bytes, pair, 2);
        if (best > PAIR_COST || is_literal[byte])
            needed = bytes->len;
    }
    g_byte_array_set_size(bytes, needed);
}

static void write_text(struct text *text, GByteArray *bytes)
{
    if (text->offset == 0)
        text->offset = bytes->len;
    append_uleb(bytes, text->length);
    g_byte_array_append(bytes, text->bytes, text->length);
}

void texts_write(struct texts *texts, const char *text, GByteArray *bytes)
{
    write_text(g_hash_table_lookup(texts->by_spelling, text), bytes);
}

void texts_write_the_rest(struct texts *texts, GByteArray *bytes)
{
    for (guint i = 0; i < texts->in_order->len; i++) {
        struct text *text = texts->in_order->pdata[i];
        if (text->offset == 0)
            write_text(text, bytes);
    }
}

uint32_t texts_offset(const struct texts *texts, const char *text)
{
    return ((const struct text *)g_hash_table_lookup(texts->by_spelling, text))->offset;
}
