/* Follows a function's regions up to one instruction.
 *
 * The conventions keep a stack of whole states, which labels copy. Here a state is only the set of
 * the regions in force, a bit for each. One pass finds that set; a second reads those regions into
 * the rule. */
#include "../../core/arch.h"

#if UNSPOOL_IA64
#include "config.h"
#include "regions.h"

_Static_assert(UNSPOOL_IA64_REGIONS < 64, "a state has a bit for each");

struct decoder {
    struct unspool_ia64_region region;
    unspool_word pops, epilogue_slots; /* of the region that was read last */
    unspool_word state, prologues, labelled;
    enum unspool_stop failure;
    unspool_word label_count;
    struct label {
        unspool_word first, count, state;
    } labels[UNSPOOL_IA64_LABELS];
    struct {
        uint32_t from_end, slot;
    } regions[UNSPOOL_IA64_REGIONS];
};

static void label_state(struct decoder *decoder, unspool_word number)
{
    struct label *label = &decoder->labels[decoder->label_count];
    decoder->labelled |= decoder->state;
    if (decoder->label_count > 0 && label[-1].state == decoder->state &&
        number == label[-1].first + label[-1].count) {
        label[-1].count++;
    } else if (decoder->label_count < UNSPOOL_IA64_LABELS) {
        *label = (struct label){number, 1, decoder->state};
        decoder->label_count++;
    } else {
        decoder->failure = UNSPOOL_POOL_FULL;
        unspool_bytes_fail(&decoder->region.bytes);
    }
}

static bool copy_state(struct decoder *decoder, unspool_word number)
{
    for (struct label *label = &decoder->labels[decoder->label_count]; label != decoder->labels;) {
        label--;
        if (number - label->first < label->count) {
            decoder->state = label->state;
            return true;
        }
    }
    return false;
}

static bool read_body_record(struct decoder *decoder, unsigned code, bool follows_labels)
{
    struct unspool_bytes *bytes = &decoder->region.bytes;
    unspool_word number = code < B2 ? code % 32 : unspool_read_leb(bytes, false);
    if (code >= B2 && code <= B3) {
        decoder->epilogue_slots = number;
        decoder->pops = 1 + (code == B3 ? unspool_read_leb(bytes, false) : code % 32);
    } else if (code > B3 && code != B4_LABEL && code != B4_COPY) {
        return false;
    } else if (follows_labels) {
        if (code < B2 ? code >= B1_COPY : code == B4_COPY)
            return copy_state(decoder, number);
        label_state(decoder, number);
    }
    return true;
}

/* Reads the next region, as it stands `slot` slots after its start. False if it is damaged. */
UNSPOOL_NOINLINE static bool read_region(struct decoder *decoder, unspool_word slot,
                                         bool follows_labels)
{
    struct unspool_ia64_region *region = &decoder->region;
    struct unspool_bytes *bytes = &region->bytes;
    decoder->pops = 0;
    bool is_sound = unspool_ia64_begin_region(region, slot);
    unsigned code;
    while (is_sound && bytes->at < bytes->end &&
           (code = unspool_load8(bytes->at)) >= FIRST_RECORD) {
        bytes->at++;
        is_sound = region->is_body && (code < X1 || code > X4)
                       ? read_body_record(decoder, code, follows_labels)
                       : unspool_ia64_read_record(region, code);
    }
    return is_sound && !unspool_bytes_failed(bytes);
}

/* The state after the epilogue of the region that was read last. */
UNSPOOL_NOINLINE static unspool_word popped_state(const struct decoder *decoder)
{
    unspool_word state = decoder->state;
    unspool_word pops = decoder->pops;
    unspool_word bit = 1;
    while (bit <= state / 2)
        bit *= 2;
    for (; pops > 0 && state != 0; bit /= 2) {
        pops -= (state & decoder->prologues & bit) != 0;
        state &= ~bit;
    }
    return state;
}

/* Adds the region that was read last, from `at`, to the state. */
static bool push_region(struct decoder *decoder, unspool_word at)
{
    const struct unspool_ia64_region *region = &decoder->region;
    unspool_word index = 0;
    while ((decoder->state | decoder->labelled) >> index != 0)
        index++;
    if (index == UNSPOOL_IA64_REGIONS)
        return false;
    unspool_word bit = UNSPOOL_BIT(index);
    decoder->regions[index].from_end = (uint32_t)(region->bytes.end - at);
    decoder->regions[index].slot = (uint32_t)region->slot;
    decoder->state |= bit;
    decoder->prologues = (decoder->prologues & ~bit) | (region->is_body ? 0 : bit);
    return true;
}

/* Finds the regions in force at `slot`. Those not in `*framed` are past their epilogue's sp. */
static enum unspool_stop find_state(struct decoder *decoder, unspool_word slot,
                                    unspool_word *framed)
{
    const struct unspool_ia64_region *region = &decoder->region;
    for (unspool_word at; (at = region->bytes.at) < region->bytes.end; slot -= region->length) {
        if (!read_region(decoder, slot, true))
            return decoder->failure;
        if ((!region->is_body || region->located != 0) && !push_region(decoder, at))
            return UNSPOOL_POOL_FULL;
        if (slot < region->length) {
            if (decoder->pops != 0 && decoder->epilogue_slots >= region->length - slot)
                *framed = popped_state(decoder);
            break;
        }
        decoder->state = popped_state(decoder);
    }
    return UNSPOOL_OK;
}

/* Once an epilogue has restored sp, what its prologue put in memory is back in its register. */
static void put_in_rule(const struct unspool_ia64_region *region, bool has_frame,
                        struct unspool_rule *rule)
{
    unspool_word saved = region->located & region->done;
    rule->origin |= saved;
    for (saved &= UNSPOOL_BIT(rule->columns) - 1; saved != 0;) {
        unsigned column = unspool_ia64_take_column(&saved);
        unspool_place place = region->where[column];
        if (has_frame || !(column == UNSPOOL_SP || (place & UNSPOOL_PLACE_LOAD)))
            rule->place[column] = place;
    }
}

enum unspool_stop unspool_ia64_decode(unspool_word start, unspool_word end, unspool_word slot,
                                      unspool_word predicates, struct unspool_rule *rule)
{
    struct decoder decoder;
    decoder.region.bytes = (struct unspool_bytes){start, end};
    decoder.region.predicates = predicates;
    decoder.state = decoder.prologues = decoder.labelled = decoder.label_count = 0;
    decoder.failure = UNSPOOL_BAD_TABLE;
    unspool_word framed = UNSPOOL_WORD_MAX;
    enum unspool_stop stop = find_state(&decoder, slot, &framed);
    if (stop != UNSPOOL_OK)
        return stop;

    unspool_place return_link = UNSPOOL_ENTRY_PC;
    while (decoder.state != 0) {
        unsigned index = unspool_ia64_take_column(&decoder.state);
        decoder.region.bytes.at = end - decoder.regions[index].from_end;
        read_region(&decoder, decoder.regions[index].slot, false);
        unspool_ia64_settle_region(&decoder.region);
        put_in_rule(&decoder.region, framed >> index & 1, rule);
        if (decoder.region.located >> UNSPOOL_IA64_RETURN_LINK & 1)
            return_link = decoder.region.where[UNSPOOL_IA64_RETURN_LINK];
    }

    unspool_place psp = rule->place[UNSPOOL_SP];
    unspool_place rp = rule->place[UNSPOOL_PC];
    rule->place[UNSPOOL_SP] = UNSPOOL_SAME;
    rule->place[UNSPOOL_PC] = rp == UNSPOOL_SAME            ? return_link
                              : rp == unspool_ia64_in_gr(0) ? UNSPOOL_UNDEFINED
                                                            : rp;
    rule->interrupts = rule->origin >> UNSPOOL_IA64_INTERRUPTION & 1;
    rule->cfa = rule->origin >> UNSPOOL_IA64_PREDICATED & 1 ? UNSPOOL_FROM_EXPRESSION
                : psp == UNSPOOL_SAME                       ? UNSPOOL_ENTRY_CFA
                                                            : psp;
    return UNSPOOL_OK;
}
#endif
