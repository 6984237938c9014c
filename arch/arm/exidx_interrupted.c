/* The rule of an interrupted frame. .ARM.exidx holds only at calls and does not say where functions
 * start, so the instructions have to lead from pc to a call or a return, or from one to pc. */
#include "../../core/arch.h"

#if UNSPOOL_ARM32
#include "arm32_flow.h"
#include "ehabi.h"

enum {
    PATHS_AHEAD = 16,
    STEPS_AHEAD = 8192, /* on all paths together */
    TURNS = 12,         /* jumps backward on one path */
    PATHS_BEHIND = 8,
    STEPS_BEHIND = 64, /* on each path */
    NEAR = 256,        /* from further away, a path must branch almost straight to pc */
    STEPS_FROM_AFAR = 6,
    REACH_BEFORE = 4096,
    REACH_AFTER = 512,
    IT_BLOCK_BYTES = 14
};

struct search {
    struct unspool_exidx index;
    const struct unspool_exidx_entry *home; /* the entry of the interrupted instruction */
    struct unspool_rule *rule;
    struct unspool_flow *flow;
    unspool_word entry; /* the address of the one that the flow is in */
    unsigned steps_left;
};

UNSPOOL_INLINE bool has_rule(unspool_word entry)
{
    return unspool_load32(entry + 4) != UNSPOOL_EXIDX_CANTUNWIND;
}

UNSPOOL_INLINE unspool_word instruction_step(unspool_word pc)
{
    return pc & 1 ? 2 : 4;
}

UNSPOOL_INLINE bool has_pushed(const struct unspool_flow *flow)
{
    unspool_place sp = flow->value[UNSPOOL_SP];
    return (uint8_t)sp == UNSPOOL_ENTRY_CFA && (int32_t)sp < 0;
}

UNSPOOL_INLINE bool has_popped_lr(const struct unspool_flow *flow)
{
    unspool_place slot = flow->value[UNSPOOL_LR] ^ UNSPOOL_PLACE_LOAD;
    unspool_place sp = flow->value[UNSPOOL_SP];
    return (uint8_t)slot == (uint8_t)sp && !(sp & UNSPOOL_PLACE_LOAD) &&
           (int32_t)slot < (int32_t)sp;
}

static void enter(struct search *search, const struct unspool_exidx_entry *entry)
{
    search->entry = entry->address;
    search->flow->low = entry->code_start;
    search->flow->high = entry->code_end;
}

UNSPOOL_NOINLINE static bool enter_next(struct search *search)
{
    struct unspool_exidx_entry entry;
    if (unspool_exidx_search(search->index, search->flow->pc, true, &entry) != UNSPOOL_OK)
        return false;
    enter(search, &entry);
    return true;
}

static void start_ahead(struct search *search, unspool_word pc)
{
    unspool_flow_start(search->flow, pc);
    enter(search, search->home);
}

static bool pull_back_table_rule(struct search *search)
{
    return unspool_ehabi_rule(search->entry, search->rule) == UNSPOOL_OK &&
           unspool_flow_pull_back(search->flow, search->rule);
}

/* Follows one path to where a rule is known. It never passes a call, which might not return. */
UNSPOOL_INLINE bool follow_ahead(struct search *search, bool stay_home)
{
    struct unspool_flow *flow = search->flow;
    for (unsigned turns = 0; turns < TURNS && search->steps_left != 0; search->steps_left--) {
        unspool_word from = flow->pc;
        enum unspool_transfer transfer = unspool_arm32_decode(flow, NULL);
        if (transfer == UNSPOOL_CALLS) {
            unspool_flow_pass_call(flow);
            return pull_back_table_rule(search);
        }
        if (!unspool_flow_can_read(flow, unspool_arch_code_address(flow->pc), 2)) {
            /* Only assembly without a table runs on into the next function. */
            bool compiled = has_rule(search->entry);
            if (transfer == UNSPOOL_JUMPS && compiled && stay_home)
                transfer = UNSPOOL_TAIL_CALLS;
            else if (transfer == UNSPOOL_JUMPS || (transfer == UNSPOOL_GOES_ON && !compiled))
                transfer = enter_next(search) ? transfer : UNSPOOL_UNDECODED;
        }
        if (transfer == UNSPOOL_ESCAPES && has_popped_lr(flow))
            transfer = UNSPOOL_TAIL_CALLS;
        if (transfer == UNSPOOL_TAIL_CALLS)
            flow->value[UNSPOOL_PC] = flow->value[UNSPOOL_LR];
        if (transfer == UNSPOOL_RETURNS || transfer == UNSPOOL_TAIL_CALLS)
            return unspool_flow_returned(flow, search->rule);
        if (transfer >= UNSPOOL_ESCAPES)
            break;
        turns += flow->pc <= from;
    }
    /* A dead end. If the path built the whole of the table's frame, it began with none. */
    return has_pushed(flow) && pull_back_table_rule(search) &&
           search->rule->cfa == UNSPOOL_ENTRY_CFA &&
           search->rule->place[UNSPOOL_PC] == UNSPOOL_ENTRY_PC;
}

static bool look_ahead(struct search *search, unspool_word pc)
{
    for (unsigned path = 0; path < PATHS_AHEAD; path++) {
        start_ahead(search, pc);
        search->flow->choices = (uint16_t)((path + 1) * 0x9e37);
        /* A tail call into code without a table is best taken for what it seems, but only if
         * following it fails: it may lead to an epilogue that several functions share. */
        if (follow_ahead(search, path >= PATHS_AHEAD / 2))
            return true;
        if (search->flow->forks == 0)
            path |= PATHS_AHEAD / 2 - 1;
    }
    return false;
}

/* ---- Where there is no way out, as in `for (;;);` and at a trap ----
 *
 * The path that really led to pc last passed a call, a prologue, or a fork with a way out. Every
 * halfword near pc that looks like one of these, and leads to pc, has a vote. Data can look like
 * code and a call may not return, so some votes are false; but the true one is among them, and
 * they must all agree. */

enum anchor {
    NO_ANCHOR,
    AFTER_CALL,
    AT_FORK, /* or at the pop before a tail call */
    AT_PROLOGUE,
    AT_ENTRY
};

static enum anchor classify(struct search *search, unspool_word at)
{
    struct unspool_flow *flow = search->flow;
    if (unspool_arch_code_address(at) == search->home->code_start)
        return AT_ENTRY;
    start_ahead(search, at);
    enum unspool_transfer transfer = unspool_arm32_decode(flow, NULL);
    if (flow->forks != 0 || flow->mode != 0 || transfer == UNSPOOL_SWITCHES || has_popped_lr(flow))
        return AT_FORK;
    if (transfer == UNSPOOL_CALLS)
        return AFTER_CALL;
    return has_pushed(flow) ? AT_PROLOGUE : NO_ANCHOR;
}

/* The last case at or before `pc` of the `tbb` or `tbh` at `at`. Its table ends at the first. */
UNSPOOL_NOINLINE static unspool_word nearest_case(const struct unspool_flow *flow, unspool_word at,
                                                  unspool_word pc)
{
    unspool_word table = at + 3;
    unsigned size = unspool_load16(table - 2) & 0x10 ? 2 : 1;
    unspool_word end = flow->high;
    unspool_word nearest = 0;
    for (at = table; at + size <= end; at += size) {
        unspool_word target = table + 2U * (size == 2 ? unspool_load16(at) : unspool_load8(at));
        end = target < end ? target : end;
        nearest = target < pc && target > nearest ? target : nearest;
    }
    return nearest | 1;
}

/* Runs the flow, which is at an anchor, to `pc`. */
static bool reaches(struct search *search, unspool_word pc, unsigned path, enum anchor anchor)
{
    struct unspool_flow *flow = search->flow;
    unsigned steps = flow->pc - pc + NEAR < 2 * NEAR ? STEPS_BEHIND : STEPS_FROM_AFAR;
    enter(search, search->home);
    flow->choices = (uint16_t)(path * 0x9e37);
    if (anchor == AFTER_CALL) {
        unspool_arm32_decode(flow, NULL);
        unspool_flow_pass_call(flow);
    }
    while (flow->pc != pc) {
        unspool_word from = flow->pc;
        enum unspool_transfer transfer = unspool_arm32_decode(flow, NULL);
        if (transfer == UNSPOOL_SWITCHES)
            flow->pc = nearest_case(flow, from, pc);
        else if (transfer > UNSPOOL_JUMPS)
            return false;
        if (steps-- == 0)
            return false;
    }
    return true;
}

/* Leaves the flow at `pc`, having come from the anchor, if it can. */
static bool come_from(struct search *search, unspool_word at, enum anchor anchor, unspool_word pc)
{
    unsigned path = 0;
    for (;; path++) {
        unspool_flow_start_behind(search->flow, at, NULL);
        if (reaches(search, pc, path, anchor))
            break;
        if (search->flow->forks == 0 || path == PATHS_BEHIND - 1)
            return false;
    }
    if (anchor >= AT_PROLOGUE)
        return true;
    bool known = anchor == AT_FORK
                     ? look_ahead(search, at)
                     : unspool_ehabi_rule(search->home->address, search->rule) == UNSPOOL_OK;
    return known && unspool_flow_start_behind(search->flow, at, search->rule) &&
           reaches(search, pc, path, anchor);
}

/* One anchor may know a frame by sp alone, and another by the frame pointer alone. */
UNSPOOL_INLINE bool may_be_one_frame(unspool_place one, unspool_place other)
{
    return one == other || ((uint8_t)one != (uint8_t)other && one != UNSPOOL_ENTRY_CFA &&
                            other != UNSPOOL_ENTRY_CFA);
}

UNSPOOL_NOINLINE static bool look_behind(struct search *search, unspool_word pc)
{
    struct unspool_rule *rule = search->rule;
    const struct unspool_exidx_entry *home = search->home;
    if (unspool_ehabi_rule(home->address, rule) != UNSPOOL_OK)
        return false;
    unspool_place body = rule->cfa;
    bool frameless = body == UNSPOOL_ENTRY_CFA;
    unspool_place cfa = frameless ? body : 0;
    unspool_place caller = UNSPOOL_ENTRY_PC;
    unspool_word voter = 0;

    unspool_word at =
        pc - home->code_start > REACH_BEFORE ? pc - REACH_BEFORE : home->code_start | (pc & 1);
    for (; at < home->code_end && at < pc + REACH_AFTER; at += instruction_step(pc)) {
        enum anchor anchor = classify(search, at);
        search->steps_left = STEPS_AHEAD / 16;
        if (anchor == NO_ANCHOR || !come_from(search, at, anchor, pc))
            continue;
        /* A push is a function's first only if the table's frame is whole in the end. */
        if (anchor == AT_PROLOGUE && !frameless && !unspool_flow_proves_cfa(search->flow, body))
            continue;
        if (!unspool_flow_rule(search->flow, (uint8_t)body - (unsigned)UNSPOOL_FROM_COLUMN, rule))
            continue;
        if (cfa != 0 && (!may_be_one_frame(rule->cfa, cfa) || rule->place[UNSPOOL_PC] != caller))
            return false;
        cfa = rule->cfa;
        caller = rule->place[UNSPOOL_PC];
        voter = at;
    }
    if (voter == 0)
        return frameless && unspool_ehabi_rule(home->address, rule) == UNSPOOL_OK;
    search->steps_left = STEPS_AHEAD / 16;
    return come_from(search, voter, classify(search, voter), pc) &&
           unspool_flow_rule(search->flow, (uint8_t)body - (unsigned)UNSPOOL_FROM_COLUMN, rule);
}

/* Within `addeq sp, #8; popeq {pc}`, the frame depends on flags that a rule cannot read. */
UNSPOOL_NOINLINE static bool depends_on_flags(struct search *search, unspool_word pc)
{
    struct unspool_flow *flow = search->flow;
    unspool_word reach = pc & 1 ? IT_BLOCK_BYTES : 4;
    for (unspool_word at = pc - reach; at != pc; at += instruction_step(pc)) {
        if (at - search->home->code_start > pc - search->home->code_start ||
            ((pc & 1) && unspool_load8(at) != 0xbf))
            continue;
        /* The second half of a `b.w` looks like `it`. */
        if ((pc & 1) && at - search->home->code_start > 2 && unspool_load16(at - 3) >> 11 == 0x1e)
            continue;
        for (unsigned taken = 0; taken < 2; taken++) {
            start_ahead(search, at);
            flow->choices = (uint16_t)taken;
            while (unspool_arm32_decode(flow, NULL) == UNSPOOL_GOES_ON &&
                   (pc & 1 ? flow->mode : flow->forks) != 0 && flow->pc <= pc) {
                if (flow->pc == pc && flow->value[UNSPOOL_SP] != UNSPOOL_ENTRY_CFA)
                    return true;
            }
        }
    }
    return false;
}

UNSPOOL_INLINE enum unspool_stop prove(struct search *search, unspool_word pc)
{
    search->flow->columns = search->rule->columns;
    search->flow->choices = 0;
    search->steps_left = STEPS_AHEAD;
    if (!depends_on_flags(search, pc) && (look_ahead(search, pc) || look_behind(search, pc)))
        return UNSPOOL_OK;
    return has_rule(search->home->address) ? UNSPOOL_UNPROVEN : UNSPOOL_NO_UNWIND_INFO;
}

/* Two copies, so that a backtrace does not pay for the slots of a full rule. */
#define PROVE_WITH_ROOM(name, columns)                                                             \
    UNSPOOL_NOINLINE static enum unspool_stop name(struct unspool_exidx index,                     \
                                                   const struct unspool_exidx_entry *entry,        \
                                                   unspool_word pc, struct unspool_rule *rule)     \
    {                                                                                              \
        union {                                                                                    \
            struct unspool_flow flow;                                                              \
            char room[UNSPOOL_FLOW_BYTES(columns)];                                                \
        } storage;                                                                                 \
        struct search search = {index, entry, rule, &storage.flow, 0, 0};                          \
        return prove(&search, pc);                                                                 \
    }

PROVE_WITH_ROOM(prove_short_rule, UNSPOOL_SHORT_COLUMNS)
PROVE_WITH_ROOM(prove_full_rule, UNSPOOL_COLUMNS)

enum unspool_stop unspool_exidx_interrupted(struct unspool_exidx index,
                                            const struct unspool_exidx_entry *entry,
                                            unspool_word pc, struct unspool_rule *rule)
{
    return (rule->columns <= UNSPOOL_SHORT_COLUMNS ? prove_short_rule
                                                   : prove_full_rule)(index, entry, pc, rule);
}
#endif
