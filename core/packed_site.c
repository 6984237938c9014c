/* The packed table, as a cursor sees it. */
#include "cursor.h"

#if UNSPOOL_HAS_CURSOR && !defined(UNSPOOL_CURSOR_HEADER)
#include "handlers.h"
#include "index.h"

unspool_handlers_region *unspool_find_handlers_region(unspool_word pc)
{
    for (uint32_t offset = unspool_own_handlers()->first_region; offset != 0;) {
        unspool_handlers_region *region = unspool_in_table(offset);
        if (pc - region->start < region->size)
            return region;
        offset = region->next;
    }
    return NULL;
}

static enum unspool_stop examine(unspool_word pc, bool interrupted, struct unspool_rule *rule,
                                 struct unspool_site *site)
{
    const struct unspool_handlers *handlers = unspool_own_handlers();
    if (!rule)
        return UNSPOOL_OK;
    if (UNSPOOL_LIKELY(handlers && !interrupted && !site->packed_shape)) {
        unspool_handlers_region *region = unspool_in_table(handlers->first_region);
        site->packed_shape = unspool_find_shape(&region, pc);
        if (UNSPOOL_LIKELY(site->packed_shape))
            return UNSPOOL_OK;
    }
    enum unspool_stop stop = unspool_packed_find(pc, interrupted, rule);
    return interrupted ? stop : unspool_check_return(stop, unspool_packed_find, pc, rule);
}

static bool describe(const struct unspool_site *site, struct unspool_procedure *procedure)
{
    const struct unspool_handlers *handlers = unspool_own_handlers();
    if (!handlers || handlers->function_count == 0)
        return false;
    typedef const struct unspool_handlers_function function;
    unspool_word entry = (unspool_word)unspool_in_table(handlers->functions);
    UNSPOOL_SEARCH(entry, handlers->function_count, sizeof(function), probe,
                   ((function *)probe)->start <= site->address);
    function *found = (function *)entry;
    if (site->address - found->start >= found->size)
        return false;

    procedure->start = found->start;
    procedure->end = found->start + found->size;
    procedure->personality = procedure->lsda = procedure->info = procedure->data_base = 0;
    if (found->details != 0) {
        const struct unspool_handlers_details *details = unspool_in_table(found->details);
        procedure->personality = details->personality;
        procedure->lsda = details->lsda;
        procedure->info = details->info;
    }
    return true;
}

const struct unspool_examiner unspool_packed_examiner = {examine, describe, NULL};
#endif
