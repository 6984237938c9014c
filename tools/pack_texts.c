/* Byte-pair compression: again and again, a code that no text uses takes the place of the most
 * frequent pair of codes. */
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
    GHashTable *by_spelling, *by_pointer; /* the second only saves hashing long names again */
    GPtrArray *in_order;
};

struct texts *texts_new(void)
{
    struct texts *texts = g_new(struct texts, 1);
    texts->by_spelling = g_hash_table_new(g_str_hash, g_str_equal);
    texts->by_pointer = g_hash_table_new(NULL, NULL);
    texts->in_order = g_ptr_array_new_with_free_func(g_free);
    return texts;
}

void texts_free(struct texts *texts)
{
    g_hash_table_unref(texts->by_spelling);
    g_hash_table_unref(texts->by_pointer);
    g_ptr_array_unref(texts->in_order);
    g_free(texts);
}

static struct text *new_text(struct texts *texts, const char *text)
{
    size_t length = strlen(text);
    struct text *entry = g_malloc0(sizeof *entry + length);
    entry->length = (uint32_t)length;
    for (size_t i = 0; i < length; i++)
        entry->bytes[i] = (uint8_t)(UNSPOOL_CODE_SUM - (uint8_t)text[i]);
    g_hash_table_insert(texts->by_spelling, (gpointer)text, entry);
    g_ptr_array_add(texts->in_order, entry);
    return entry;
}

void texts_add(struct texts *texts, const char *text)
{
    if (g_hash_table_contains(texts->by_pointer, text))
        return;
    struct text *entry = g_hash_table_lookup(texts->by_spelling, text);
    g_hash_table_insert(texts->by_pointer, (gpointer)text, entry ? entry : new_text(texts, text));
}

static void replace_pair(struct text *text, const uint8_t pair[2], uint8_t code, int32_t *counts)
{
    uint8_t *end = text->bytes + text->length;
    for (uint8_t *at = text->bytes; (at = memchr(at, pair[0], (size_t)(end - at))); at++) {
        if (at + 1 == end || at[1] != pair[1])
            continue;
        counts[pair[0] << 8 | pair[1]]--;
        if (at > text->bytes) {
            counts[at[-1] << 8 | pair[0]]--;
            counts[at[-1] << 8 | code]++;
        }
        if (at + 2 < end) {
            counts[pair[1] << 8 | at[2]]--;
            counts[code << 8 | at[2]]++;
        }
        at[0] = code;
        memmove(at + 1, at + 2, (size_t)(--end - at - 1));
        text->length--;
    }
}

/* How many bytes the device has waiting, at most, while it expands a pair. */
static unsigned depth_of(const uint8_t *depths, unsigned pair)
{
    return MAX(depths[pair >> 8] + 1U, depths[pair & 0xff]);
}

/* ALL_PAIRS if none is worth its own bytes. */
static unsigned best_pair(const int32_t *counts, const uint8_t *depths)
{
    unsigned best = ALL_PAIRS;
    int32_t most = PAIR_COST;
    for (unsigned pair = 0; pair < ALL_PAIRS; pair++) {
        if (counts[pair] > most && depth_of(depths, pair) <= UNSPOOL_PAIR_DEPTH) {
            most = counts[pair];
            best = pair;
        }
    }
    return best;
}

void texts_compress(struct texts *texts, GByteArray *bytes)
{
    struct text **all = (struct text **)texts->in_order->pdata;
    g_autofree int32_t *counts = g_new0(int32_t, ALL_PAIRS);
    uint8_t lowest_used = UINT8_MAX;
    for (guint i = 0; i < texts->in_order->len; i++) {
        const uint8_t *codes = all[i]->bytes;
        for (uint32_t at = 0; at < all[i]->length; at++) {
            lowest_used = MIN(lowest_used, codes[at]);
            if (at > 0)
                counts[codes[at - 1] << 8 | codes[at]]++;
        }
    }

    uint8_t pairs[UINT8_MAX][2];
    uint8_t depths[UINT8_MAX + 1] = {0};
    uint8_t code = 0;
    for (unsigned best; code < lowest_used && (best = best_pair(counts, depths)) < ALL_PAIRS;
         code++) {
        pairs[code][0] = (uint8_t)(best >> 8);
        pairs[code][1] = (uint8_t)best;
        depths[code] = (uint8_t)depth_of(depths, best);
        for (guint i = 0; i < texts->in_order->len; i++)
            replace_pair(all[i], pairs[code], code, counts);
    }
    append_number(bytes, code);
    g_byte_array_append(bytes, pairs[0], 2U * code);
}

static void write_text(struct text *text, GByteArray *bytes)
{
    if (text->offset == 0)
        text->offset = bytes->len;
    append_number(bytes, text->length);
    g_byte_array_append(bytes, text->bytes, text->length);
}

void texts_write(struct texts *texts, const char *text, GByteArray *bytes)
{
    write_text(g_hash_table_lookup(texts->by_pointer, text), bytes);
}

void texts_write_the_rest(struct texts *texts, GByteArray *bytes, uint32_t offset_of_bytes)
{
    for (guint i = 0; i < texts->in_order->len; i++) {
        struct text *text = texts->in_order->pdata[i];
        if (text->offset == 0)
            write_text(text, bytes);
        text->offset += offset_of_bytes;
    }
}

uint32_t texts_offset(const struct texts *texts, const char *text)
{
    return ((const struct text *)g_hash_table_lookup(texts->by_pointer, text))->offset;
}
