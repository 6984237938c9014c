#include "reader.h"

#include "hash.h"
#include "memory.h"

uint32_t unspool_hash_memory(uint32_t hash, unspool_word start, unspool_word end)
{
    for (; start < end; start += 4)
        hash = unspool_hash(hash, unspool_load32(start));
    return hash;
}
