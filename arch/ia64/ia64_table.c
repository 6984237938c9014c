/* Reads .IA_64.unwind: entries of three offsets from the segment base, sorted by the first. */
#include "../../core/arch.h"

#if UNSPOOL_IA64
#include "../../core/hash.h"
#include "../../core/index.h"
#include "../../core/reader.h"
#include "image.h"
#include "regions.h"
#include "usual_frame.h"

enum {
    ENTRY_END = 8,
    ENTRY_INFO = 16,
    ENTRY_SIZE = 24,
    INFO_VERSION = 1,
    SLOTS = 3
};

UNSPOOL_NOINLINE static enum unspool_stop explain_gap(unspool_word pc, bool interrupted,
                                                      unspool_word anchor, unspool_word entry)
{
    unspool_word base = anchor - unspool_ia64_anchor_word(anchor, UNSPOOL_IA64_FROM_SEGMENT);
    unspool_word start = base + unspool_load_word(entry);
    unspool_word next = 0;
    if (unspool_lookup_address(pc, interrupted) < start) {
        next = start;
        start = base;
    } else if (entry + ENTRY_SIZE < unspool_ia64_anchor_word(anchor, UNSPOOL_IA64_TABLE_END)) {
        next = base + unspool_load_word(entry + ENTRY_SIZE);
    }
    return unspool_undescribed(pc, interrupted, start, next, anchor);
}

UNSPOOL_NOINLINE enum unspool_stop
unspool_ia64_find_procedure(unspool_word pc, bool interrupted,
                            struct unspool_ia64_procedure *procedure)
{
    unspool_word address = unspool_lookup_address(pc, interrupted);
    unspool_word anchor = unspool_ia64_anchor_for(address);
    unspool_word base = anchor - unspool_ia64_anchor_word(anchor, UNSPOOL_IA64_FROM_SEGMENT);
    unspool_word entry = unspool_ia64_anchor_word(anchor, UNSPOOL_IA64_TABLE_START);
    unspool_word size = unspool_ia64_anchor_word(anchor, UNSPOOL_IA64_TABLE_END) - entry;
    if (UNSPOOL_UNLIKELY(size < ENTRY_SIZE))
        return UNSPOOL_NO_TABLE;

    /* As UNSPOOL_SEARCH, but in bytes. This processor divides, and counts leading zeros, in its
     * floating-point unit, which is slow and would set the firmware's status flags. */
    unspool_word stride = size < ENTRY_SIZE << 8 ? ENTRY_SIZE : ENTRY_SIZE << 8;
    while (2 * stride <= size)
        stride *= 2;
    unspool_word offset = address - base;
    for (unspool_word probe = entry + size - stride; stride >= ENTRY_SIZE; probe = entry + stride) {
        entry = unspool_load_word(probe) <= offset ? probe : entry;
        stride /= 2;
    }
    procedure->start = base + unspool_load_word(entry);
    procedure->end = base + unspool_load_word(entry + ENTRY_END);
    if (UNSPOOL_UNLIKELY(address < procedure->start || address >= procedure->end))
        return explain_gap(pc, interrupted, anchor, entry);

    unspool_word info = base + unspool_load_word(entry + ENTRY_INFO);
    unspool_word info_end = unspool_ia64_anchor_word(anchor, UNSPOOL_IA64_INFO_END);
    if (UNSPOOL_UNLIKELY(info < unspool_ia64_anchor_word(anchor, UNSPOOL_IA64_INFO_START) ||
                         info >= info_end || (info | procedure->start) % UNSPOOL_WORD != 0))
        return UNSPOOL_BAD_TABLE;
    unspool_word header = unspool_load_word(info);
    procedure->flags = (uint16_t)(header >> 32);
    procedure->info = info;
    procedure->descriptors_end = info + UNSPOOL_WORD + (uint32_t)header * UNSPOOL_WORD;
    return header >> 48 == INFO_VERSION && procedure->descriptors_end <= info_end
               ? UNSPOOL_OK
               : UNSPOOL_BAD_TABLE;
}

/* A call returns to the next bundle, so it counts as the last slot of its own. */
UNSPOOL_INLINE unspool_word slot_of(unspool_word pc, bool interrupted, unspool_word start)
{
    unspool_word bundles = (unspool_lookup_address(pc, interrupted) - start) / UNSPOOL_IA64_BUNDLE;
    return bundles * SLOTS + (interrupted ? pc % UNSPOOL_IA64_BUNDLE : SLOTS - 1);
}

UNSPOOL_NOINLINE static unspool_step try_usual_step(const struct unspool_ia64_procedure *procedure,
                                                    unspool_word slot, bool alone)
{
    struct unspool_bytes bytes = {procedure->info + UNSPOOL_WORD, procedure->descriptors_end};
    return usual_step(bytes, slot, alone);
}

UNSPOOL_NOINLINE enum unspool_stop unspool_ia64_find(unspool_word pc, bool interrupted,
                                                     struct unspool_rule *rule,
                                                     unspool_word predicates,
                                                     struct unspool_ia64_procedure *procedure)
{
    if (UNSPOOL_UNLIKELY(interrupted && pc % UNSPOOL_IA64_BUNDLE >= SLOTS))
        return UNSPOOL_UNKNOWN_CODE;
    enum unspool_stop stop = unspool_ia64_find_procedure(pc, interrupted, procedure);
    if (UNSPOOL_UNLIKELY(stop != UNSPOOL_OK)) {
        if (stop != UNSPOOL_NO_UNWIND_INFO || !interrupted)
            return stop;
        /* By convention a leaf that saves nothing has no entry. */
        procedure->start = pc - pc % UNSPOOL_IA64_BUNDLE;
        procedure->info = procedure->descriptors_end = 0;
    }
    unspool_ia64_clear_rule(rule);
    rule->code_start = procedure->start;
    unspool_word slot = slot_of(pc, interrupted, procedure->start);
    unspool_step step = try_usual_step(procedure, slot, rule->columns > UNSPOOL_SHORT_COLUMNS);
    if (UNSPOOL_UNLIKELY(step == 0))
        return unspool_ia64_decode(procedure->info + UNSPOOL_WORD, procedure->descriptors_end, slot,
                                   predicates, rule);
    step_to_rule(step, rule);
    return UNSPOOL_OK;
}

UNSPOOL_NOINLINE static unspool_step decode_unusual_step(unspool_word pc)
{
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    enum unspool_stop stop = unspool_ia64_find_plainly(pc, false, rule);
    if (stop == UNSPOOL_OK && !rule->interrupts && !unspool_arch_follows_call(pc, rule->code_start))
        stop = UNSPOOL_NOT_A_CALL;
    return stop == UNSPOOL_OK ? step_from_rule(rule) : unspool_stop_step(stop);
}

unspool_step unspool_ia64_decode_step(unspool_word pc)
{
    struct unspool_ia64_procedure procedure;
    unspool_step step = 0;
    if (UNSPOOL_LIKELY(unspool_ia64_find_procedure(pc, false, &procedure) == UNSPOOL_OK &&
                       unspool_arch_follows_call(pc, procedure.start)))
        step = try_usual_step(&procedure, slot_of(pc, false, procedure.start), false);
    return UNSPOOL_LIKELY(step != 0) ? step : decode_unusual_step(pc);
}

UNSPOOL_NOINLINE enum unspool_stop unspool_ia64_find_plainly(unspool_word pc, bool interrupted,
                                                             struct unspool_rule *rule)
{
    struct unspool_ia64_procedure procedure;
    return unspool_ia64_find(pc, interrupted, rule, 0, &procedure);
}

void unspool_ia64_identify(struct unspool_identity *identity)
{
    unspool_word anchor = unspool_ia64_own_anchor();
    identity->format = "ia64";
    identity->base = unspool_ia64_anchor_word(anchor, UNSPOOL_IA64_TABLE_START);
    identity->id = unspool_hash_memory(UNSPOOL_HASH_START, identity->base,
                                       unspool_ia64_anchor_word(anchor, UNSPOOL_IA64_TABLE_END));
}

const struct unspool_reader unspool_ia64_reader = {.find = unspool_ia64_find_plainly,
                                                   .identify = unspool_ia64_identify};
#endif
