/* The hash table that finds a symbol by its name; docs/symbols.md explains it. */
#ifndef UNSPOOL_SYMBOLS_HASH_H
#define UNSPOOL_SYMBOLS_HASH_H

#include <stddef.h>

#include "hash.h"

/* A bucket is one cache line: a filter byte, then entries up to a length of 0 or its end. An entry
 * is the name's length in a byte, the name, and the address in a word. An entry that found no room
 * lies in a later bucket, and has set its bit in the filters on the way.
 *
 * For a name that no bucket could hold, the entry is UNSPOOL_LONG_NAME, the name's hash, and the
 * offset in the part of a 32-bit length, the name and the address. */
enum {
    UNSPOOL_BUCKET = 64,
    UNSPOOL_LONG_NAME = 255,
    UNSPOOL_LONG_ENTRY = 1 + 4 + 4
};

/* Little-endian, at any alignment. */
static inline uint32_t unspool_four_bytes(const uint8_t *at)
{
    struct __attribute__((packed, may_alias)) unaligned {
        uint32_t value;
    };
    uint32_t value = ((const struct unaligned *)at)->value;
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap32(value) : value;
}

/* Hashes groups of four bytes, of which the last has zeros from the name's end on. */
static inline uint32_t unspool_hash_name(const uint8_t *name, size_t *length)
{
    uint32_t hash = UNSPOOL_HASH_START;
    const uint8_t *at = name;
    for (; at[0] && at[1] && at[2] && at[3]; at += 4)
        hash = unspool_hash(hash, unspool_four_bytes(at));

    /* Without a branch, which a processor could not predict. */
    unsigned second = at[0] != 0;
    unsigned third = second + (at[second] != 0);
    *length = (size_t)(at - name) + third + (at[third] != 0);
    return unspool_hash(hash, at[0] | (uint32_t)at[second] << 8 | (uint32_t)at[third] << 16);
}

static inline uint32_t unspool_home_bucket(uint32_t hash, uint32_t buckets)
{
    return (uint32_t)((uint64_t)hash * buckets >> 32);
}

static inline unsigned unspool_filter_bit(uint32_t hash)
{
    return 1U << (hash >> 10 & 7);
}

#endif
