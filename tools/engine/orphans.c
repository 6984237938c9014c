/* The parts of a function that no path from its entry reaches. */
#include <string.h>

#include "decoder.h"
#include "paths.h"

#define UNKNOWN UNSPOOL_FLOW_UNKNOWN

/* Code that no branch leads to is a case of a switch, with the frame of the jump through the
 * table; or a landing pad, with the frame that CFI gives it. */
static bool adopt(struct paths *paths, unspool_word address)
{
    union whole_flow from_cfi;
    union whole_flow chosen;
    bool has_cfi =
        paths_start(paths, address, &from_cfi) && !code_map_rule(paths->map, address)->stop;
    /* CFI that is based on a frame pointer says nothing of sp, which the epilogue may need. */
    if (from_cfi.flow.value[UNSPOOL_SP] == UNKNOWN && paths->sp_at_calls != 0)
        from_cfi.flow.value[UNSPOOL_SP] = paths->sp_at_calls;
    unsigned candidates = 0;
    for (guint i = 0; i < paths->escapes->len; i++) {
        union whole_flow from = g_array_index(paths->escapes, union whole_flow, i);
        from.flow.pc = from_cfi.flow.pc;
        if (paths_fits(paths, &from) &&
            (paths->confirmed || !has_cfi || !paths_frames_differ(&from.flow, &from_cfi.flow))) {
            chosen = from;
            candidates++;
        }
    }
    if (candidates != 1 && !(has_cfi && paths_fits(paths, &from_cfi)))
        return false;
    paths_spread(paths, candidates == 1 ? &chosen : &from_cfi);
    return true;
}

static void start_afresh(const struct paths *paths, unspool_word address, union whole_flow *at)
{
    paths_start(paths, address, at);
    unspool_flow_start(&at->flow, address | (paths->function->entry - paths->function->start));
}

static bool has_saved(const struct unspool_flow *flow)
{
    bool saved = false;
    for (unsigned i = 0; i < UNSPOOL_COLUMNS - UNSPOOL_LR; i++)
        saved |= flow->slot[i].address != UNKNOWN;
    return saved;
}

/* The size of the instruction at `address` if it leaves the frame as it is, else 0. */
static unsigned idle_size(const struct paths *paths, unspool_word address)
{
    union whole_flow at;
    struct unspool_decoded decoded = {0};
    start_afresh(paths, address, &at);
    union whole_flow before = at;
    bool goes_on = decode_instruction(&at.flow, &decoded) == UNSPOOL_GOES_ON;
    return goes_on && at.flow.forks == 0 && at.flow.mode == 0 &&
                   memcmp(at.flow.value, before.flow.value, sizeof at.flow.value) == 0 &&
                   !has_saved(&at.flow)
               ? decoded.size
               : 0;
}

static bool is_covered(const struct paths *paths, unspool_word address)
{
    return g_array_index(paths->covered, bool, (address - paths->function->start) / GRANULE);
}

/* Adopts the code at `address` if it can; returns where to look next. */
static unspool_word visit_orphan(struct paths *paths, unspool_word address)
{
    unspool_word end = paths->function->end;
    struct span span = {address, functions_skip_data(paths->functions, address), false};
    bool ends_block = span.end != address;
    for (unsigned size; !ends_block && (size = idle_size(paths, span.end)) != 0;) {
        span.end += size;
        ends_block = span.end >= end || functions_skip_data(paths->functions, span.end) != span.end;
        span.leads_on = !ends_block;
        if (!ends_block && is_covered(paths, span.end))
            break;
    }
    span.end = MIN(span.end, end);
    if (span.end != address) {
        g_array_append_val(paths->idle, span);
        return span.end;
    }
    if (adopt(paths, address))
        return address + GRANULE;

    /* Only the start of a block can be a case. */
    union whole_flow at;
    struct unspool_decoded decoded = {0};
    start_afresh(paths, address, &at);
    do {
        at.flow.choices = 0;
        enum unspool_transfer transfer = decode_instruction(&at.flow, &decoded);
        address += MAX(decoded.size, GRANULE);
        if (transfer != UNSPOOL_GOES_ON)
            break;
    } while (address < end && !is_covered(paths, address));
    return address;
}

void paths_adopt_orphans(struct paths *paths)
{
    for (unspool_word at = paths->function->start;
         at < paths->function->end && !paths->obstacle && !paths->must_restart;)
        at = is_covered(paths, at) ? at + GRANULE : visit_orphan(paths, at);
}
