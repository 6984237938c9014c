/* .eh_frame, as a cursor sees it. */
#include "cursor.h"

#if UNSPOOL_HAS_CURSOR && !defined(UNSPOOL_CURSOR_HEADER)
#include "lsda.h"

static enum unspool_stop examine_in(struct unspool_eh_frame *table, unspool_word pc,
                                    bool interrupted, struct unspool_rule *rule,
                                    struct unspool_site *site)
{
    struct unspool_fde fde;
    fde.data = 0;
    enum unspool_stop stop = table->count == 0 ? unspool_eh_frame_open_own(table) : UNSPOOL_OK;
    if (stop == UNSPOOL_OK)
        stop = unspool_eh_frame_find_fde(table, pc, interrupted, &fde);
    if (stop == UNSPOOL_OK) {
        site->start = fde.start;
        site->end = fde.start + fde.size;
        site->note = fde.data;
    }
    if (stop == UNSPOOL_OK && rule) {
        unspool_word row_end;
        stop = unspool_cfi_cursor_rule(&table->cfi, &fde, site->address, rule, &row_end);
        site->shape.arguments = (uint16_t)table->cfi.arguments;
    }
    if (stop == UNSPOOL_OK && rule) {
        uint8_t columns = unspool_hide_floats(rule);
        stop = unspool_arch_review_cfi(pc, interrupted, site->end, rule);
        rule->columns = columns;
    }
    return interrupted ? stop : unspool_check_return(stop, unspool_eh_frame_reader.find, pc, rule);
}

#if UNSPOOL_EHABI
/* Only .ARM.exidx names personality routines, and it is all that a prebuilt libstdc++ has. */
extern const struct unspool_examiner unspool_exidx_examiner;

UNSPOOL_NOINLINE static enum unspool_stop examine_afresh(unspool_word pc, bool interrupted,
                                                         struct unspool_rule *rule,
                                                         struct unspool_site *site)
{
    struct unspool_eh_frame table;
    table.count = 0;
    return examine_in(&table, pc, interrupted, rule, site);
}

static enum unspool_stop examine(unspool_word pc, bool interrupted, struct unspool_rule *rule,
                                 struct unspool_site *site)
{
    if (!interrupted && unspool_exidx_examiner.examine(pc, false, rule, site) == UNSPOOL_OK)
        return UNSPOOL_OK;
    enum unspool_stop stop = examine_afresh(pc, interrupted, rule, site);
    site->note = 0;
    return stop == UNSPOOL_OK || !interrupted
               ? stop
               : unspool_exidx_examiner.examine(pc, true, rule, site);
}

static bool describe(const struct unspool_site *site, struct unspool_procedure *procedure)
{
    struct unspool_site other;
    if (site->note == 0 &&
        unspool_exidx_examiner.examine(site->address, true, NULL, &other) == UNSPOOL_OK &&
        unspool_exidx_examiner.describe(&other, procedure) && procedure->personality != 0)
        return true;
    return unspool_exidx_examiner.describe(site, procedure);
}
#else
static enum unspool_stop examine(unspool_word pc, bool interrupted, struct unspool_rule *rule,
                                 struct unspool_site *site)
{
    return examine_in(&site->eh_frame, pc, interrupted, rule, site);
}

static bool describe(const struct unspool_site *site, struct unspool_procedure *procedure)
{
    procedure->start = site->start;
    procedure->end = site->end;
    procedure->info = 0;
    unspool_cfi_procedure(&site->eh_frame.cfi.cie, site->note, procedure);
    return true;
}
#endif

const struct unspool_examiner unspool_eh_frame_examiner = {examine, describe, unspool_cfi_evaluate};
#endif
