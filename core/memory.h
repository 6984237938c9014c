/* Unchecked loads from the target's memory, and the facts that its firmware states. On the device
 * they are the memory and the symbols themselves; on the host, a snapshot. Callers check bounds. */
#ifndef UNSPOOL_MEMORY_H
#define UNSPOOL_MEMORY_H

#include "arch.h"

/* A number of 1, 2, 4 or 8 bytes at any alignment, in the target's byte order. */
UNSPOOL_INLINE uint64_t unspool_load_unaligned(unspool_word address, unsigned size);

/* These need natural alignment. */
UNSPOOL_INLINE uint8_t unspool_load8(unspool_word address);
UNSPOOL_INLINE uint16_t unspool_load16(unspool_word address);
UNSPOOL_INLINE uint32_t unspool_load32(unspool_word address);
UNSPOOL_INLINE unspool_word unspool_load_word(unspool_word address);

/* Range number `index` of UNSPOOL_RAM. The list ends with an end of 0. */
UNSPOOL_INLINE unspool_word unspool_ram_start(size_t index);
UNSPOOL_INLINE unspool_word unspool_ram_end(size_t index);

/* Each is 0 where the firmware has none. */
UNSPOOL_INLINE unspool_word unspool_task_stack_top(void);
UNSPOOL_INLINE unspool_word unspool_eh_frame_hdr_address(void);
UNSPOOL_INLINE unspool_word unspool_exidx_start(void);
UNSPOOL_INLINE unspool_word unspool_exidx_end(void);
UNSPOOL_INLINE unspool_word unspool_packed_address(void);
UNSPOOL_INLINE uint32_t unspool_packed_room(void);

#ifdef UNSPOOL_SNAPSHOT
#include "memory_snapshot.h"
#else
#include "memory_local.h"
#endif

#endif
