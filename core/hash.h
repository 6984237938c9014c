/* The checksum of report lines and of image identities. docs/formats.md fixes it. */
#ifndef UNSPOOL_HASH_H
#define UNSPOOL_HASH_H

#include <stdint.h>

#define UNSPOOL_HASH_START 0x811c9dc5U

static inline uint32_t unspool_hash(uint32_t hash, uint32_t value)
{
    return ((hash << 5 | hash >> 27) ^ value) * 0x9e3779b1U;
}

/* The multiplication mixes upwards, so the high half is the better one. */
static inline uint32_t unspool_hash_short(uint32_t hash)
{
    return hash >> 16;
}

#endif
