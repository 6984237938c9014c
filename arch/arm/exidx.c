/* Searches .ARM.exidx. */
#include "../../core/arch.h"

#if UNSPOOL_ARM32
#include "../../core/hash.h"
#include "../../core/ram.h"
#include "../../core/reader.h"
#include "exidx_search.h"

enum unspool_stop unspool_exidx_search(struct unspool_exidx index, unspool_word pc,
                                       bool interrupted, struct unspool_exidx_entry *entry)
{
    unspool_word address = unspool_lookup_address(pc, interrupted);
    if (index.end - index.start < UNSPOOL_EXIDX_ENTRY_SIZE)
        return UNSPOOL_NO_TABLE;
    unspool_word at = unspool_exidx_entry_for(index, address);
    unspool_word start = unspool_exidx_code(at);
    unspool_word following = at + UNSPOOL_EXIDX_ENTRY_SIZE;
    unspool_word next = following < index.end ? unspool_exidx_code(following) : start;
    unspool_word end = unspool_stretch_end(start, next, index.start);
    bool has_rule = unspool_load32(at + 4) != UNSPOOL_EXIDX_CANTUNWIND;
    if (UNSPOOL_UNLIKELY(end == 0 && has_rule)) {
        /* The last function of one memory: nothing marks its end. */
        unspool_word in_ram = unspool_ram_left(start);
        end =
            start + (in_ram != 0 && in_ram < UNSPOOL_EDGE_OF_CODE ? in_ram : UNSPOOL_EDGE_OF_CODE);
    }
    if (UNSPOOL_UNLIKELY(address < start))
        return unspool_undescribed(pc, interrupted, UNSPOOL_WORD_MAX / 2 + start, start, 0);
    if (UNSPOOL_UNLIKELY(address >= end || (!has_rule && !interrupted)))
        return unspool_undescribed(pc, interrupted, start, next, index.start);
    *entry = (struct unspool_exidx_entry){at, start, end};
    return UNSPOOL_OK;
}

enum unspool_stop unspool_exidx_find(struct unspool_exidx index, unspool_word pc, bool interrupted,
                                     struct unspool_rule *rule)
{
    struct unspool_exidx_entry entry;
    enum unspool_stop stop = unspool_exidx_search(index, pc, interrupted, &entry);
    if (stop != UNSPOOL_OK)
        return stop;
    rule->code_start = entry.code_start;
    if (unspool_arm_is_handler(entry.code_start, entry.code_end, pc, interrupted))
        return UNSPOOL_LOST_REGISTER;
    if (interrupted)
        return unspool_exidx_interrupted(index, &entry, pc, rule);
    return unspool_ehabi_rule(entry.address, rule);
}

static enum unspool_stop find_in_own_table(unspool_word pc, bool interrupted,
                                           struct unspool_rule *rule)
{
    return unspool_exidx_find(unspool_own_exidx(), pc, interrupted, rule);
}

static void identify(struct unspool_identity *identity)
{
    identity->format = "exidx";
    identity->base = unspool_exidx_start();
    identity->id = unspool_hash_memory(UNSPOOL_HASH_START, identity->base, unspool_exidx_end());
}

const struct unspool_reader unspool_exidx_reader = {find_in_own_table, NULL, identify, NULL};
#endif
