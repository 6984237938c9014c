/* What a host program supplies to run the library over another machine's memory. It does not
 * depend on the architecture, so one snapshot serves every build of the core in a program. */
#ifndef UNSPOOL_SNAPSHOT_H
#define UNSPOOL_SNAPSHOT_H

#include <stddef.h>
#include <stdint.h>

enum {
    UNSPOOL_SNAPSHOT_RANGES = 8,
    UNSPOOL_SNAPSHOT_SPECIALS = 8
};

struct unspool_snapshot {
    struct {
        uint64_t start, end;
    } ram[UNSPOOL_SNAPSHOT_RANGES + 1];
    uint64_t task_stack_top, eh_frame_hdr, exidx_start, exidx_end, packed, packed_room;
    /* System registers that a walk reads live on the device; each architecture numbers its own. */
    uint64_t special[UNSPOOL_SNAPSHOT_SPECIALS];
};

extern struct unspool_snapshot unspool_snapshot;

/* The `size` bytes (at most 8) at a target address. Never NULL: where the device would fault, the
 * host program decides what happens. */
const uint8_t *unspool_snapshot_bytes(uint64_t address, size_t size);

#endif
