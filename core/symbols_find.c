/* From a name to its address. */
#include "symbols.h"
#include "symbols_hash.h"

struct key {
    const uint8_t *name;
    size_t length;
    uint32_t hash;
};

UNSPOOL_INLINE bool same_four(unspool_word stored, const uint8_t *name)
{
    uint32_t bytes = (uint32_t)unspool_load_unaligned(stored, 4);
    return (UNSPOOL_BIG_ENDIAN ? __builtin_bswap32(bytes) : bytes) == unspool_four_bytes(name);
}

UNSPOOL_INLINE bool same_name(unspool_word stored, const struct key *key)
{
    unspool_word left = (unspool_word)key->length;
    for (; left >= 4; left -= 4) {
        if (!same_four(stored + left - 4, key->name + left - 4))
            return false;
    }
    if (key->length >= 4)
        return same_four(stored, key->name);
    while (left > 0 && unspool_load8(stored + left - 1) == key->name[left - 1])
        left--;
    return left == 0;
}

/* Where the name of a long entry lies, with a word after it; 0 if it cannot be the key. */
UNSPOOL_INLINE unspool_word long_name(const struct unspool_part *part, unspool_word fields,
                                      const struct key *key)
{
    unspool_word size = part->end - part->start;
    unspool_word offset = (unspool_word)unspool_load_unaligned(fields + 4, 4);
    if (unspool_load_unaligned(fields, 4) != key->hash || offset > size ||
        size - offset < 4 + key->length + UNSPOOL_WORD)
        return 0;
    unspool_word record = part->start + offset;
    return unspool_load_unaligned(record, 4) == key->length ? record + 4 : 0;
}

/* Where the key's name lies; 0 if not in this bucket. */
UNSPOOL_INLINE unspool_word search_bucket(const struct unspool_part *part, unspool_word bucket,
                                          const struct key *key)
{
    unspool_word end = bucket + UNSPOOL_BUCKET;
    for (unspool_word entry = bucket + 1, length; entry < end && (length = unspool_load8(entry));) {
        unspool_word name = entry + 1;
        if (UNSPOOL_UNLIKELY(length == UNSPOOL_LONG_NAME)) {
            entry += UNSPOOL_LONG_ENTRY;
            name = entry <= end ? long_name(part, name, key) : 0;
            if (name == 0)
                continue;
        } else {
            entry = name + length + UNSPOOL_WORD;
            if (length != key->length || entry > end)
                continue;
        }
        if (same_name(name, key))
            return name;
    }
    return 0;
}

/* `pack` writes the hash table only if it sees this function's symbol, which LTO must leave. */
__attribute__((used)) UNSPOOL_NOINLINE bool unspool_find_symbol(const char *name,
                                                                uintptr_t *address)
{
    struct unspool_part part;
    if (!unspool_part_open(&part, UNSPOOL_NAMES))
        return false;
    unspool_word size = part.end - part.start;
    uint32_t first = UNSPOOL_PART(&part, first_bucket);
    uint32_t buckets = UNSPOOL_PART(&part, buckets);
    if (first > size || buckets > (size - first) / UNSPOOL_BUCKET)
        return false;

    struct key key = {(const uint8_t *)name, 0, 0};
    key.hash = unspool_hash_name(key.name, &key.length);
    for (uint32_t index = unspool_home_bucket(key.hash, buckets), left = buckets; left > 0;
         left--) {
        unspool_word bucket = part.start + first + (unspool_word)index * UNSPOOL_BUCKET;
        unspool_word found = search_bucket(&part, bucket, &key);
        if (found != 0) {
            *address =
                (uintptr_t)unspool_load_unaligned(found + (unspool_word)key.length, UNSPOOL_WORD);
            return unspool_arch_make_pointer(address);
        }
        if (!(unspool_load8(bucket) & unspool_filter_bit(key.hash)))
            break;
        index = index + 1 == buckets ? 0 : index + 1;
    }
    return false;
}
