#include "paths.h"

#include <string.h>

#include "decoder.h"

#define UNKNOWN UNSPOOL_FLOW_UNKNOWN
#define CFA unspool_column_place(UNSPOOL_SP, 0)
#define RETURN_ADDRESS unspool_column_place(UNSPOOL_LR, 0)

enum {
    MOST_RESTARTS = 200,
    MOST_ESCAPES = 8
};

struct paths *paths_new(struct code_map *map, struct functions *functions)
{
    struct paths *paths = g_new0(struct paths, 1);
    paths->map = map;
    paths->functions = functions;
    paths->states = g_array_new(FALSE, FALSE, sizeof(struct state));
    paths->idle = g_array_new(FALSE, FALSE, sizeof(struct span));
    paths->waiting = g_array_new(FALSE, FALSE, sizeof(guint));
    paths->returning = g_array_new(FALSE, FALSE, sizeof(guint));
    paths->escapes = g_array_new(FALSE, FALSE, sizeof(union whole_flow));
    paths->covered = g_array_new(FALSE, TRUE, sizeof(bool));
    paths->by_address = g_hash_table_new(NULL, NULL);
    paths->never_returns = g_hash_table_new(NULL, NULL);
    return paths;
}

void paths_free(struct paths *paths)
{
    GArray *arrays[] = {paths->states,    paths->idle,    paths->waiting,
                        paths->returning, paths->escapes, paths->covered};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_hash_table_unref(paths->by_address);
    g_hash_table_unref(paths->never_returns);
    g_free(paths);
}

static struct state *numbered(const struct paths *paths, guint number)
{
    return number ? &g_array_index(paths->states, struct state, number - 1) : NULL;
}

static guint number_at(const struct paths *paths, unspool_word address)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(paths->by_address, GSIZE_TO_POINTER(address)));
}

struct state *paths_state_at(const struct paths *paths, unspool_word address)
{
    return numbered(paths, number_at(paths, address));
}

static void obstruct(struct paths *paths, enum gap obstacle)
{
    if (paths->obstacle == NO_GAP)
        paths->obstacle = obstacle;
}

static bool is_from_cfa(unspool_place value)
{
    return (uint8_t)value == CFA;
}

static bool has_rule(const struct unspool_flow *flow)
{
    return (is_from_cfa(flow->value[UNSPOOL_SP]) || is_from_cfa(flow->value[UNSPOOL_FP]) ||
            is_from_cfa(flow->value[UNSPOOL_SHORT_COLUMNS - 1])) &&
           unspool_flow_locate(flow, UNSPOOL_PC) != UNSPOOL_UNDEFINED;
}

/* Leaves in `into` what holds in both. False if that is all that it had. */
static bool meet(struct unspool_flow *into, const struct unspool_flow *other)
{
    bool changed = false;
    for (unsigned column = UNSPOOL_SP; column < UNSPOOL_COLUMNS; column++) {
        if (into->value[column] != other->value[column] && into->value[column] != UNKNOWN) {
            into->value[column] = UNKNOWN;
            changed = true;
        }
    }
    for (unsigned i = 0; i < UNSPOOL_COLUMNS - UNSPOOL_LR; i++) {
        if (into->slot[i].address != other->slot[i].address && into->slot[i].address != UNKNOWN) {
            into->slot[i].address = UNKNOWN;
            changed = true;
        }
    }
    return changed;
}

bool paths_frames_differ(const struct unspool_flow *one, const struct unspool_flow *other)
{
    if (one->value[UNSPOOL_SP] == other->value[UNSPOOL_SP] && is_from_cfa(one->value[UNSPOOL_SP]))
        return false;
    union whole_flow both;
    memcpy(&both, one, sizeof both);
    meet(&both.flow, other);
    return !has_rule(&both.flow) && has_rule(one) && has_rule(other);
}

static void make_wait(struct paths *paths, guint number, bool after_call)
{
    struct state *state = numbered(paths, number);
    if (!state->is_waiting)
        g_array_append_val(after_call ? paths->returning : paths->waiting, number);
    state->is_waiting = true;
}

/* Where frames differ, a call that does not return has run on into another block. */
static void conflict(struct paths *paths, const struct state *state, unspool_word after_call)
{
    unspool_word blamed = after_call ? after_call : state->after_call;
    if (blamed == 0 || paths->in_trial) {
        obstruct(paths, GAP_UNBALANCED);
        return;
    }
    g_hash_table_add(paths->never_returns, GSIZE_TO_POINTER(blamed));
    paths->must_restart |= after_call == 0;
}

static void arrive(struct paths *paths, const union whole_flow *with, unspool_word after_call)
{
    const struct unspool_flow *flow = &with->flow;
    unspool_word address = unspool_arch_code_address(flow->pc);
    guint first = number_at(paths, address);
    guint number = first;
    struct state *state;
    while ((state = numbered(paths, number)) &&
           (state->at.flow.assumed != flow->assumed || state->at.flow.mode != flow->mode))
        number = state->sibling;

    if (!state) {
        g_array_set_size(paths->states, number = paths->states->len + 1);
        state = numbered(paths, number);
        state->address = address;
        state->after_call = after_call;
        state->sibling = first;
        state->is_call = state->is_waiting = false;
        state->at = *with;
        g_hash_table_insert(paths->by_address, GSIZE_TO_POINTER(address), GUINT_TO_POINTER(number));
        make_wait(paths, number, after_call == address);
    } else if (paths_frames_differ(&state->at.flow, flow)) {
        conflict(paths, state, after_call);
    } else if (paths->in_trial && number <= paths->settled) {
        paths->confirmed = true;
    } else if (meet(&state->at.flow, flow)) {
        make_wait(paths, number, false);
    }
}

static void note_escape(struct paths *paths, const union whole_flow *with)
{
    if (paths->in_trial || !has_rule(&with->flow))
        return;
    for (guint i = 0; i < paths->escapes->len; i++) {
        struct unspool_flow *known = &g_array_index(paths->escapes, union whole_flow, i).flow;
        if (!paths_frames_differ(known, &with->flow)) {
            meet(known, &with->flow);
            return;
        }
    }
    if (paths->escapes->len < MOST_ESCAPES)
        g_array_append_vals(paths->escapes, with, 1);
}

static void note_return(struct paths *paths, const struct unspool_flow *flow)
{
    unspool_place sp = flow->value[UNSPOOL_SP];
    bool to_caller = flow->value[UNSPOOL_PC] == RETURN_ADDRESS;
    if (is_from_cfa(sp) && sp != CFA && (to_caller || (int32_t)sp > 0))
        obstruct(paths, GAP_UNBALANCED);
    paths->confirmed |= to_caller;
}

static void note_tail_call(struct paths *paths, const struct unspool_flow *flow)
{
    if (!paths->in_trial)
        return;
    if (unspool_flow_proves_cfa(flow, UNSPOOL_ENTRY_CFA))
        paths->confirmed = true;
    else
        obstruct(paths, GAP_UNBALANCED);
}

static bool is_inside(const struct paths *paths, unspool_word address)
{
    return address >= paths->function->start && address < paths->function->end;
}

/* A jump to another function is a tail call. One into its middle shares its code. */
static void go_on(struct paths *paths, const union whole_flow *with, unspool_word after_call)
{
    unspool_word address = unspool_arch_code_address(with->flow.pc);
    if (!is_inside(paths, address) || address == paths->function->start) {
        const struct function *other = functions_starting_at(paths->functions, address);
        if (after_call)
            return;
        if ((other && !other->is_part) || !unspool_flow_can_read(&with->flow, address, GRANULE)) {
            note_tail_call(paths, &with->flow);
            return;
        }
    }
    if (!after_call || functions_skip_data(paths->functions, address) == address)
        arrive(paths, with, after_call);
}

/* CFI that changes its frame across a call says that the call does not return. */
static bool may_return(const struct paths *paths, unspool_word address)
{
    const struct whole_rule *during = code_map_rule(paths->map, address - GRANULE);
    const struct whole_rule *after = code_map_rule(paths->map, address);
    return !g_hash_table_contains(paths->never_returns, GSIZE_TO_POINTER(address)) &&
           (during->stop || after->stop || during->cfa == after->cfa);
}

static void pass_call(struct paths *paths, union whole_flow *with, unspool_word entry)
{
    struct unspool_flow *flow = &with->flow;
    unspool_word target = unspool_arch_code_address(entry);
    const struct function *callee = functions_starting_at(paths->functions, target);
    if (entry && !callee && is_inside(paths, target) && paths->function->has_size &&
        !UNSPOOL_CALL_PUSHES) {
        /* A far jump in Thumb-1, or a subroutine that shares this frame. */
        union whole_flow inside = *with;
        inside.flow.pc = entry;
        inside.flow.value[UNSPOOL_LR] = UNKNOWN;
        arrive(paths, &inside, 0);
    } else if (entry && !callee && !paths->in_trial) {
        functions_add_callee(paths->functions, paths->map, entry);
    }
    unspool_flow_pass_call(flow);
    if (!paths->in_trial && paths->sp_at_calls != flow->value[UNSPOOL_SP])
        paths->sp_at_calls = paths->sp_at_calls == 0 ? flow->value[UNSPOOL_SP] : UNKNOWN;
    unspool_word next = unspool_arch_code_address(flow->pc);
    if (paths->in_trial && unspool_flow_locate(flow, UNSPOOL_PC) == UNSPOOL_UNDEFINED)
        obstruct(paths, GAP_UNBALANCED);
    if (callee && callee->is_switch)
        note_escape(paths, with);
    else if (may_return(paths, next))
        go_on(paths, with, next);
}

/* False if the instruction is no fork. */
static bool execute(struct paths *paths, guint number, bool take_fork)
{
    struct state *state = numbered(paths, number);
    unspool_word after_call = state->after_call;
    union whole_flow with = state->at;
    struct unspool_flow *flow = &with.flow;
    struct unspool_decoded decoded = {0};
    flow->choices = take_fork;
    flow->forks = 0;
    enum unspool_transfer transfer = decode_instruction(flow, &decoded);
    state->decoded = decoded;
    state->is_call |= transfer == UNSPOOL_CALLS;
    /* What was assumed matters only to the next instruction, if that has a condition too. */
    if (transfer != UNSPOOL_GOES_ON)
        flow->assumed = flow->mode = 0;

    if (transfer == UNSPOOL_ESCAPES && flow->value[UNSPOOL_PC] == RETURN_ADDRESS)
        transfer = UNSPOOL_RETURNS;
    if (transfer == UNSPOOL_GOES_ON || transfer == UNSPOOL_JUMPS)
        go_on(paths, &with, transfer == UNSPOOL_GOES_ON && flow->forks == 0 ? after_call : 0);
    else if (transfer == UNSPOOL_CALLS)
        pass_call(paths, &with, decoded.callee);
    else if (transfer == UNSPOOL_RETURNS)
        note_return(paths, flow);
    else if (transfer == UNSPOOL_ESCAPES || transfer == UNSPOOL_SWITCHES)
        note_escape(paths, &with);
    else if (transfer == UNSPOOL_UNDECODED)
        obstruct(paths, GAP_UNDECODED);
    return flow->forks != 0;
}

static void cover(struct paths *paths, const struct state *state)
{
    for (unspool_word at = state->address; at - state->address < state->decoded.size;
         at += GRANULE) {
        if (is_inside(paths, at))
            g_array_index(paths->covered, bool, (at - paths->function->start) / GRANULE) = true;
    }
}

void paths_spread(struct paths *paths, const union whole_flow *from)
{
    arrive(paths, from, 0);
    for (;;) {
        GArray *list = paths->waiting->len ? paths->waiting : paths->returning;
        if (list->len == 0)
            return;
        guint number = g_array_index(list, guint, --list->len);
        numbered(paths, number)->is_waiting = false;
        if (paths->in_trial && paths->obstacle != NO_GAP)
            continue;
        if (execute(paths, number, false))
            execute(paths, number, true);
        if (!paths->in_trial)
            cover(paths, numbered(paths, number));
    }
}

bool paths_fits(struct paths *paths, const union whole_flow *from)
{
    paths->settled = paths->states->len;
    paths->in_trial = true;
    paths->confirmed = false;
    paths_spread(paths, from);
    for (guint number = paths->states->len; number > paths->settled; number--) {
        const struct state *state = numbered(paths, number);
        g_hash_table_insert(paths->by_address, GSIZE_TO_POINTER(state->address),
                            GUINT_TO_POINTER(state->sibling));
    }
    g_array_set_size(paths->states, paths->settled);
    bool fitted = paths->obstacle == NO_GAP;
    paths->in_trial = false;
    paths->obstacle = NO_GAP;
    return fitted;
}

bool paths_start(const struct paths *paths, unspool_word address, union whole_flow *at)
{
    const struct stretch *stretch = code_map_stretch(paths->map, paths->function->start);
    const struct whole_rule *known = code_map_rule(paths->map, address);
    UNSPOOL_RULE(rule, UNSPOOL_COLUMNS);
    rule->interrupts = known->interrupts;
    rule->cfa = known->cfa;
    memcpy(rule->place, known->place, UNSPOOL_COLUMNS * sizeof(unspool_place));
    at->flow = (struct unspool_flow){
        .low = stretch->start, .high = stretch->start + stretch->size, .columns = UNSPOOL_COLUMNS};
    unspool_word pc = address | (paths->function->entry - paths->function->start);
    return unspool_flow_start_behind(&at->flow, pc, known->stop ? NULL : rule) &&
           has_rule(&at->flow);
}

static void follow_once(struct paths *paths, const union whole_flow *entry)
{
    const struct function *function = paths->function;
    GArray *arrays[] = {paths->states, paths->idle, paths->escapes, paths->covered};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_set_size(arrays[i], 0);
    g_array_set_size(paths->covered, (guint)((function->end - function->start) / GRANULE + 1));
    g_hash_table_remove_all(paths->by_address);
    paths->must_restart = false;
    paths->sp_at_calls = 0;
    paths->obstacle = NO_GAP;

    paths_spread(paths, entry);
    paths_adopt_orphans(paths);
}

bool paths_follow(struct paths *paths, struct function *function)
{
    union whole_flow entry;
    paths->function = function;
    paths->obstacle = NO_GAP;
    if (!can_decode(function->entry != function->start)) {
        obstruct(paths, GAP_INSTRUCTION_SET);
    } else if (!paths_start(paths, function->start, &entry) ||
               (function->is_part && code_map_rule(paths->map, function->start)->stop)) {
        obstruct(paths, GAP_ENTRY);
    } else {
        unsigned restarts = 0;
        do
            follow_once(paths, &entry);
        while (paths->must_restart && ++restarts < MOST_RESTARTS);
        if (paths->must_restart)
            obstruct(paths, GAP_UNBALANCED);
    }
    function->gap = paths->obstacle;
    return function->gap == NO_GAP;
}
