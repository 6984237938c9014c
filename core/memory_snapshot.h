/* memory.h on the host. */
#ifndef UNSPOOL_MEMORY_SNAPSHOT_H
#define UNSPOOL_MEMORY_SNAPSHOT_H

#include <assert.h>

#include "snapshot.h"

UNSPOOL_INLINE uint64_t unspool_load_unaligned(unspool_word address, unsigned size)
{
    const uint8_t *bytes = unspool_snapshot_bytes(address, size);
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value = value << 8 | bytes[UNSPOOL_BIG_ENDIAN ? i : size - 1 - i];
    return value;
}

UNSPOOL_INLINE uint64_t unspool_load_aligned(unspool_word address, unsigned size)
{
    assert(address % size == 0); /* the device would fault */
    return unspool_load_unaligned(address, size);
}

UNSPOOL_INLINE uint8_t unspool_load8(unspool_word address)
{
    return *unspool_snapshot_bytes(address, 1);
}

UNSPOOL_INLINE uint16_t unspool_load16(unspool_word address)
{
    return (uint16_t)unspool_load_aligned(address, 2);
}

UNSPOOL_INLINE uint32_t unspool_load32(unspool_word address)
{
    return (uint32_t)unspool_load_aligned(address, 4);
}

UNSPOOL_INLINE unspool_word unspool_load_word(unspool_word address)
{
    return (unspool_word)unspool_load_aligned(address, UNSPOOL_WORD);
}

UNSPOOL_INLINE unspool_word unspool_ram_start(size_t index)
{
    return (unspool_word)unspool_snapshot.ram[index].start;
}

UNSPOOL_INLINE unspool_word unspool_ram_end(size_t index)
{
    return (unspool_word)unspool_snapshot.ram[index].end;
}

UNSPOOL_INLINE unspool_word unspool_task_stack_top(void)
{
    return (unspool_word)unspool_snapshot.task_stack_top;
}

UNSPOOL_INLINE unspool_word unspool_eh_frame_hdr_address(void)
{
    return (unspool_word)unspool_snapshot.eh_frame_hdr;
}

UNSPOOL_INLINE unspool_word unspool_exidx_start(void)
{
    return (unspool_word)unspool_snapshot.exidx_start;
}

UNSPOOL_INLINE unspool_word unspool_exidx_end(void)
{
    return (unspool_word)unspool_snapshot.exidx_end;
}

UNSPOOL_INLINE unspool_word unspool_packed_address(void)
{
    return (unspool_word)unspool_snapshot.packed;
}

UNSPOOL_INLINE uint32_t unspool_packed_room(void)
{
    return (uint32_t)unspool_snapshot.packed_room;
}

#endif
