/* .eh_frame, as a cursor sees it. */
#include "cursor.h"

#if UNSPOOL_HAS_CURSOR && !defined(UNSPOOL_CURSOR_HEADER)
#include "lsda.h"

/* Few functions save floats, and a rule without their columns is much quicker to make. */
UNSPOOL_INLINE enum unspool_stop decode(struct unspool_cfi *cfi, const struct unspool_fde *fde,
                                        struct unspool_rule *rule, struct unspool_site *site)
{
    uint8_t columns = rule->columns;
    if (UNSPOOL_FLOATS && !site->packed_shape)
        rule->columns = UNSPOOL_PRESERVED_COLUMNS;
    enum unspool_stop stop = unspool_cfi_cursor_rule(cfi, fde, site->address, rule, NULL);
    if (UNSPOOL_FLOATS && UNSPOOL_UNLIKELY(cfi->skipped_floats)) {
        rule->columns = columns;
        stop = unspool_cfi_cursor_rule(cfi, fde, site->address, rule, NULL);
    }
    site->shape.arguments = (uint16_t)cfi->arguments;
    return stop;
}

UNSPOOL_INLINE enum unspool_stop examine_in(struct unspool_eh_frame *table, struct unspool_fde *fde,
                                            unspool_word pc, bool interrupted,
                                            struct unspool_rule *rule, struct unspool_site *site)
{
    enum unspool_stop stop = table->count == 0 ? unspool_eh_frame_open_own(table) : UNSPOOL_OK;
    if (UNSPOOL_LIKELY(stop == UNSPOOL_OK) && (UNSPOOL_EHABI || !site->is_located))
        stop = unspool_eh_frame_find_fde(table, pc, interrupted, fde);
    if (!rule)
        return stop;
    if (UNSPOOL_LIKELY(stop == UNSPOOL_OK))
        stop = decode(&table->cfi, fde, rule, site);
    if (UNSPOOL_LIKELY(stop == UNSPOOL_OK)) {
        uint8_t columns = unspool_hide_floats(rule);
        stop = unspool_arch_review_cfi(pc, interrupted, fde->start + fde->size, rule);
        rule->columns = columns;
    }
    return interrupted || site->is_trusted
               ? stop
               : unspool_check_return(stop, unspool_eh_frame_reader.find, pc, rule);
}

#if UNSPOOL_EHABI
/* Only .ARM.exidx names personality routines, and it is all that a prebuilt libstdc++ has. */
extern const struct unspool_examiner unspool_exidx_examiner;

UNSPOOL_NOINLINE static enum unspool_stop examine_afresh(unspool_word pc, bool interrupted,
                                                         struct unspool_rule *rule,
                                                         struct unspool_site *site)
{
    struct unspool_eh_frame table;
    struct unspool_fde fde;
    table.count = fde.start = fde.size = 0;
    enum unspool_stop stop = examine_in(&table, &fde, pc, interrupted, rule, site);
    site->start = fde.start;
    site->end = fde.start + fde.size;
    return stop;
}

static enum unspool_stop examine(unspool_word pc, bool interrupted, struct unspool_rule *rule,
                                 struct unspool_site *site)
{
    if (!interrupted && unspool_exidx_examiner.examine(pc, false, rule, site) == UNSPOOL_OK)
        return UNSPOOL_OK;
    enum unspool_stop stop = examine_afresh(pc, interrupted, rule, site);
    site->note = 0;
    site->is_located = false;
    return stop == UNSPOOL_OK || !interrupted
               ? stop
               : unspool_exidx_examiner.examine(pc, true, rule, site);
}

static bool describe(const struct unspool_site *site, struct unspool_procedure *procedure)
{
    struct unspool_site other;
    unspool_site_begin(&other);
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
    return examine_in(&site->eh_frame, &site->fde, pc, interrupted, rule, site);
}

static bool describe(const struct unspool_site *site, struct unspool_procedure *procedure)
{
    procedure->start = site->fde.start;
    procedure->end = site->fde.start + site->fde.size;
    procedure->info = 0;
    unspool_cfi_procedure(&site->eh_frame.cfi.cie, site->fde.data, procedure);
    return true;
}
#endif

const struct unspool_examiner unspool_eh_frame_examiner = {examine, describe, unspool_cfi_evaluate};
#endif
