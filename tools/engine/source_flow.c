/* Rules from the instructions themselves: where there is no CFI, and where they contradict it. */
#include <string.h>

#include "decoder.h"
#include "paths.h"
#include "sources.h"

#define UNKNOWN UNSPOOL_FLOW_UNKNOWN

/* Code of another function that this one jumps into. That one's own rules come first. */
struct borrowed {
    unspool_word start, end;
    uint32_t number;
};

struct review {
    struct paths *paths;
    struct function *function;
    GArray *borrowed;
    unspool_word changed;    /* the columns that the function writes */
    struct whole_rule saves; /* where it first stores each floating-point register */
    struct whole_rule last;
    uint32_t last_number;
};

static const struct whole_rule unproven = {.stop = UNSPOOL_UNPROVEN};
static const struct whole_rule lost = {.stop = UNSPOOL_LOST_REGISTER};

/* A compiler may push a register only to make room, and then reuse the slot. */
static unspool_place locate(const struct review *review, const struct unspool_flow *flow,
                            unsigned column)
{
    return column == UNSPOOL_PC || review->changed >> column & 1 ? unspool_flow_locate(flow, column)
                                                                 : UNSPOOL_SAME;
}

static bool holds(const struct unspool_flow *flow, unsigned column, unspool_place place)
{
    unsigned owner = column == UNSPOOL_PC ? UNSPOOL_LR : column;
    if (unspool_is_saved_at_cfa(place))
        return place == unspool_flow_locate(flow, column);
    unsigned holder = place == UNSPOOL_SAME ? column : place - UNSPOOL_FROM_COLUMN;
    return unspool_flow_get(flow, holder) == unspool_column_place(owner, 0);
}

static bool is_popped(const struct unspool_flow *flow, unspool_place place)
{
    unspool_place sp = flow->value[UNSPOOL_SP];
    return unspool_is_saved_at_cfa(place) && (uint8_t)sp == unspool_column_place(UNSPOOL_SP, 0) &&
           (int32_t)place >> 8 < (int32_t)sp >> 8;
}

/* Whether a flow can judge it: not the end of the stack, an exception, or a realigned frame. */
static bool is_ordinary(const struct whole_rule *rule)
{
    bool ordinary = !rule->interrupts && rule->place[UNSPOOL_PC] != UNSPOOL_UNDEFINED &&
                    rule->place[UNSPOOL_SP] == UNSPOOL_SAME && !(rule->cfa & UNSPOOL_PLACE_LOAD);
    for (unsigned column = 0; column < UNSPOOL_COLUMNS; column++) {
        unspool_place place = rule->place[column];
        ordinary &= !(place & UNSPOOL_PLACE_LOAD) || unspool_is_saved_at_cfa(place);
    }
    return ordinary;
}

/* A throw needs these at calls, where they are saved if sp lies at or below their slots. */
static void add_floats(const struct review *review, const struct state *state,
                       struct whole_rule *rule)
{
    for (unsigned column = UNSPOOL_COLUMNS; column < UNSPOOL_RESTORED_COLUMNS; column++) {
        if (!is_popped(&state->at.flow, review->saves.place[column]))
            rule->place[column] = review->saves.place[column];
    }
}

static void note_floats(struct review *review, const struct unspool_decoded *decoded)
{
    if ((uint8_t)decoded->floats_at != unspool_column_place(UNSPOOL_SP, 0))
        return;
    for (unsigned i = 0; i < decoded->floats; i++) {
        unsigned column = unspool_arch_column(DWARF_FLOAT_0 + decoded->float_numbers[i]);
        if (column < UNSPOOL_RESTORED_COLUMNS && review->saves.place[column] == UNSPOOL_SAME)
            review->saves.place[column] = unspool_memory_place(
                UNSPOOL_FROM_CFA, unspool_place_offset(decoded->floats_at) + 8 * i);
    }
}

/* `given`, with what the flow contradicts replaced by what it proves. */
static struct whole_rule revise(const struct review *review, const struct unspool_flow *flow,
                                const struct whole_rule *given)
{
    bool is_given = given->stop == UNSPOOL_OK;
    struct whole_rule revised = is_given ? *given : (struct whole_rule){0};
    if (!is_given || !unspool_flow_proves_cfa(flow, given->cfa)) {
        UNSPOOL_RULE(proven, UNSPOOL_SHORT_COLUMNS);
        proven->cfa = UNSPOOL_UNDEFINED;
        unspool_flow_rule(flow, UNSPOOL_SP, proven);
        if (proven->cfa == UNSPOOL_UNDEFINED)
            return is_given ? *given : unproven;
        revised.cfa = proven->cfa;
    }
    for (unspool_word left = UNSPOOL_PRESERVED & ~UNSPOOL_BIT(UNSPOOL_SP); left; left &= left - 1) {
        unsigned column = (unsigned)__builtin_ctzll(left);
        unspool_place place = revised.place[column];
        if (is_given && (place == UNSPOOL_UNDEFINED || holds(flow, column, place)))
            continue;
        /* A flow may have missed a store, or a restoring load. */
        unspool_place proven = locate(review, flow, column);
        if (proven != UNSPOOL_UNDEFINED || !unspool_is_saved_at_cfa(place) ||
            is_popped(flow, place))
            revised.place[column] = proven;
    }
    if (revised.place[UNSPOOL_PC] == UNSPOOL_UNDEFINED) {
        if (!review->function->is_switch)
            return lost;
        /* lr is now the case, which is to run next as if after an interrupt. */
        revised.place[UNSPOOL_PC] = UNSPOOL_ENTRY_PC;
        revised.interrupts = true;
    }
    return is_given && !is_ordinary(given) ? *given : revised;
}

/* The rule for all the states at one address; during its call, if `in_call`. */
static struct whole_rule revise_all(const struct review *review, const struct state *state,
                                    const struct whole_rule *given, bool in_call)
{
    struct whole_rule common;
    for (bool first = true;; first = false) {
        union whole_flow after;
        if (in_call) {
            after = state->at;
            after.flow.choices = 1;
            decode_instruction(&after.flow, &(struct unspool_decoded){0});
        }
        struct whole_rule rule = revise(review, in_call ? &after.flow : &state->at.flow, given);
        if (first)
            common = rule;
        if (rule.cfa != common.cfa || rule.place[UNSPOOL_PC] != common.place[UNSPOOL_PC])
            return unproven;
        for (unsigned column = 0; !first && column < UNSPOOL_COLUMNS; column++) {
            if (rule.place[column] != common.place[column])
                common.place[column] = UNSPOOL_UNDEFINED;
        }
        if (state->sibling == 0)
            return common;
        state = &g_array_index(review->paths->states, struct state, state->sibling - 1);
    }
}

static uint32_t number_of(struct review *review, const struct whole_rule *rule)
{
    if (memcmp(rule, &review->last, sizeof *rule) != 0) {
        review->last = *rule;
        review->last_number = code_map_number(review->paths->map, rule);
    }
    return review->last_number;
}

/* Whether a backtrace would notice the difference. */
static bool changes_trace(const struct whole_rule *given, const struct whole_rule *revised)
{
    return revised->stop != UNSPOOL_OK || revised->cfa != given->cfa ||
           memcmp(given->place, revised->place, UNSPOOL_SHORT_COLUMNS * sizeof(unspool_place)) != 0;
}

static void describe(struct review *review, const struct state *state, unspool_word start,
                     unspool_word size, bool in_call)
{
    struct function *function = review->function;
    struct code_map *map = review->paths->map;
    uint32_t *numbers = code_map_numbers(map, start, size);
    if (!numbers || *numbers == RULE_NOT_CODE)
        return;
    const struct whole_rule *given = g_ptr_array_index(map->rules, *numbers);
    if (given->stop == UNSPOOL_OK && (given->interrupts || given->cfa == 0))
        return;
    struct whole_rule revised = revise_all(review, state, given, in_call);
    if (memcmp(&revised, given, sizeof revised) == 0 ||
        (given->stop != UNSPOOL_OK && revised.stop == UNSPOOL_UNPROVEN))
        return;
    if (given->stop != UNSPOOL_OK && revised.stop == UNSPOOL_OK && state->is_call)
        add_floats(review, state, &revised);
    uint32_t number = number_of(review, &revised);
    if (start < function->start || start >= function->end) {
        struct borrowed borrowed = {start, start + size, number};
        g_array_append_val(review->borrowed, borrowed);
        return;
    }
    if (given->stop != UNSPOOL_OK) {
        function->derived_bytes += revised.stop == UNSPOOL_OK ? size : 0;
    } else if (changes_trace(given, &revised)) {
        extent_add(&function->corrected, start, size);
    }
    for (unspool_word i = 0; i < size / GRANULE; i++)
        numbers[i] = number;
}

static void describe_state(struct review *review, const struct state *state)
{
    unspool_word own = (unspool_word)(state->decoded.size - state->decoded.delay);
    unspool_word slot = state->address + own;
    describe(review, state, state->address, own, false);
    /* A return address is looked up in the delay slot. Otherwise no frame is ever there. */
    if (state->decoded.delay && (state->is_call || !paths_state_at(review->paths, slot))) {
        struct function uncounted = *review->function;
        describe(review, state, slot, state->decoded.delay, state->is_call);
        if (!state->is_call)
            *review->function = uncounted;
    }
}

/* Nothing runs in data and padding, so they need no row of their own. */
static void describe_idle(struct code_map *map, const struct span *span)
{
    const uint32_t *model =
        code_map_numbers(map, span->leads_on ? span->end : span->start - GRANULE, GRANULE);
    uint32_t *numbers = code_map_numbers(map, span->start, span->end - span->start);
    if (!model || !numbers || *model == RULE_UNDESCRIBED)
        return;
    for (unspool_word i = 0; i < (span->end - span->start) / GRANULE; i++) {
        if (numbers[i] != RULE_NOT_CODE)
            numbers[i] = *model;
    }
}

static void review_function(struct review *review)
{
    GArray *states = review->paths->states;
    review->changed = 0;
    review->saves = (struct whole_rule){0};
    for (guint i = 0; i < states->len; i++) {
        const struct unspool_flow *flow = &g_array_index(states, struct state, i).at.flow;
        note_floats(review, &g_array_index(states, struct state, i).decoded);
        for (unspool_word left = UNSPOOL_PRESERVED & ~review->changed; left; left &= left - 1) {
            unsigned column = (unsigned)__builtin_ctzll(left);
            if (flow->value[column] != unspool_column_place(column, 0))
                review->changed |= UNSPOOL_BIT(column);
        }
    }
    for (guint i = 0; i < states->len; i++) {
        const struct state *state = &g_array_index(states, struct state, i);
        review->function->calls |= state->is_call;
        if (paths_state_at(review->paths, state->address) == state)
            describe_state(review, state);
    }
    for (guint i = 0; i < review->paths->idle->len; i++)
        describe_idle(review->paths->map, &g_array_index(review->paths->idle, struct span, i));
}

void describe_from_flow(struct code_map *map, struct functions *functions)
{
    g_autoptr(GArray) borrowed = g_array_new(FALSE, FALSE, sizeof(struct borrowed));
    struct review review = {.paths = paths_new(map, functions), .borrowed = borrowed};
    /* The list grows as calls show more functions. */
    for (guint i = 0; i < functions->list->len; i++) {
        review.function = g_ptr_array_index(functions->list, i);
        if (paths_follow(review.paths, review.function))
            review_function(&review);
    }
    for (guint i = 0; i < borrowed->len; i++) {
        const struct borrowed *each = &g_array_index(borrowed, struct borrowed, i);
        code_map_describe(map, each->start, each->end, each->number);
    }
    paths_free(review.paths);
}
