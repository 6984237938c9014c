/* .ARM.exidx, as a cursor sees it. */
#include "../../core/cursor.h"

#if UNSPOOL_ARM32
#include "../../core/procedure.h"
#include "ehabi.h"

void unspool_ehabi_procedure(unspool_word address, struct unspool_procedure *procedure)
{
    procedure->personality = procedure->lsda = procedure->info = procedure->data_base = 0;
    uint32_t word = address ? unspool_load32(address + 4) : UNSPOOL_EXIDX_CANTUNWIND;
    if (word == UNSPOOL_EXIDX_CANTUNWIND)
        return;
    unspool_word at = word >> 31 ? address + 4 : unspool_prel31(address + 4);
    procedure->info = at;
    if (at % 4 != 0 || unspool_load32(at) >> 31)
        return;
    /* The routine's address, its unwinding instructions, then its data. */
    procedure->personality = unspool_prel31(at);
    procedure->lsda = at + 8 + 4 * (unspool_load32(at + 4) >> 24);
}

#if UNSPOOL_HAS_CURSOR
extern const struct unspool_reader unspool_exidx_reader;

/* The instructions tell where the integer registers are. The floats are where the entry says,
 * unless that is below sp, and then they are not saved. */
UNSPOOL_NOINLINE static enum unspool_stop find_interrupted(unspool_word entry, unspool_word pc,
                                                           struct unspool_rule *rule)
{
    if (UNSPOOL_FLOATS && unspool_ehabi_rule(entry, rule) != UNSPOOL_OK)
        unspool_rule_clear(rule);
    uint8_t columns = unspool_hide_floats(rule);
    enum unspool_stop stop = unspool_exidx_reader.find(pc, true, rule);
    rule->columns = columns;
    return stop;
}

static enum unspool_stop examine(unspool_word pc, bool interrupted, struct unspool_rule *rule,
                                 struct unspool_site *site)
{
    struct unspool_exidx_entry entry;
    enum unspool_stop stop = unspool_exidx_search(unspool_own_exidx(), pc, interrupted, &entry);
    if (UNSPOOL_LIKELY(stop == UNSPOOL_OK)) {
        site->start = entry.code_start;
        site->end = entry.code_end;
        site->note = entry.address;
        if (!rule)
            return UNSPOOL_OK;
        if (UNSPOOL_UNLIKELY(interrupted))
            return find_interrupted(entry.address, pc, rule);
        rule->code_start = entry.code_start;
        stop = unspool_ehabi_rule(entry.address, rule);
    }
    return interrupted ? stop : unspool_check_return(stop, unspool_exidx_reader.find, pc, rule);
}

static bool describe(const struct unspool_site *site, struct unspool_procedure *procedure)
{
    procedure->start = site->start;
    procedure->end = site->end;
    unspool_ehabi_procedure(site->note, procedure);
    return site->note == 0 || procedure->info != 0;
}

const struct unspool_examiner unspool_exidx_examiner = {examine, describe, NULL};
#endif
#endif
