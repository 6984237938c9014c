#include "flow.h"

#define UNKNOWN UNSPOOL_FLOW_UNKNOWN
#define ORIGINAL(column) unspool_column_place(column, 0)
#define SLOT(flow, column) ((flow)->slot[(column)-UNSPOOL_LR])

/* The column that a value is an offset from; some large number for any other value. */
UNSPOOL_INLINE unsigned column_of(unspool_place value)
{
    return (uint8_t)value - (unsigned)UNSPOOL_FROM_COLUMN;
}

UNSPOOL_INLINE bool same_base(unspool_place left, unspool_place right)
{
    return (uint8_t)left == (uint8_t)right;
}

UNSPOOL_INLINE bool is_below(unspool_place address, unspool_place limit)
{
    return same_base(address, limit) && (int32_t)address < (int32_t)limit;
}

UNSPOOL_INLINE bool is_preserved(unsigned column)
{
    return (unspool_word)UNSPOOL_PRESERVED >> column & 1;
}

UNSPOOL_INLINE bool is_on_stack(const struct unspool_flow *flow, unspool_place address)
{
    unsigned base = column_of(address);
    if (base == UNSPOOL_SP)
        return true;
    return flow->floor != UNKNOWN &&
           (same_base(address, flow->floor) || base - UNSPOOL_FP < UNSPOOL_FRAME_POINTERS);
}

unspool_place unspool_flow_offset(unspool_place value, unspool_word offset)
{
    if (offset == 0)
        return value;
    offset += unspool_place_offset(value);
    if (value == UNKNOWN || (value & UNSPOOL_PLACE_LOAD) || !unspool_offset_fits(offset))
        return UNKNOWN;
    return unspool_value_place((uint8_t)value, offset);
}

unspool_place unspool_flow_sum(unspool_place left, unspool_place right, bool subtract)
{
    unspool_word offset = unspool_place_offset(right);
    if (unspool_flow_is_number(right))
        return unspool_flow_offset(left, subtract ? -offset : offset);
    if (unspool_flow_is_number(left) && !subtract)
        return unspool_flow_offset(right, unspool_place_offset(left));
    return UNKNOWN;
}

void unspool_flow_set(struct unspool_flow *flow, unsigned column, unspool_place value)
{
    if (column >= UNSPOOL_COLUMNS)
        return;
    flow->value[column] = value;
    if (column != UNSPOOL_SP || column_of(value) >= UNSPOOL_COLUMNS)
        return;
    /* An interrupt may overwrite whatever lies below sp. */
    if (flow->floor != UNKNOWN && !is_below(value, flow->floor))
        flow->floor = value;
    for (unsigned saved = UNSPOOL_LR; saved < flow->columns; saved++) {
        if (is_below(SLOT(flow, saved).address, value))
            SLOT(flow, saved).address = UNKNOWN;
    }
}

unspool_place unspool_flow_load(const struct unspool_flow *flow, unspool_place address,
                                unsigned column)
{
    if (!is_on_stack(flow, address))
        return UNKNOWN;
    /* Saved through sp and restored through a frame pointer, it may be one slot or two. */
    unsigned owner = column == UNSPOOL_PC ? UNSPOOL_LR : column;
    if (owner >= UNSPOOL_LR && owner < flow->columns && SLOT(flow, owner).address != UNKNOWN &&
        !same_base(SLOT(flow, owner).address, address))
        return UNKNOWN;
    for (unsigned saved = UNSPOOL_LR; saved < flow->columns; saved++) {
        if (SLOT(flow, saved).address == address)
            return SLOT(flow, saved).value;
    }
    if (flow->floor == UNKNOWN || is_below(address, flow->floor))
        return UNKNOWN;
    return address | UNSPOOL_PLACE_LOAD;
}

void unspool_flow_store(struct unspool_flow *flow, unspool_place address, unsigned column)
{
    if (!is_on_stack(flow, address))
        return;
    for (unsigned saved = UNSPOOL_LR; saved < flow->columns; saved++) {
        if (SLOT(flow, saved).address == address)
            SLOT(flow, saved).address = UNKNOWN;
    }
    /* Only the first store of a value saves it. A tail call saves again what was just restored. */
    unspool_place value = unspool_flow_get(flow, column);
    unsigned owner = value & UNSPOOL_PLACE_LOAD ? column : value - UNSPOOL_FROM_COLUMN;
    if (owner >= UNSPOOL_LR && owner < flow->columns && SLOT(flow, owner).address == UNKNOWN &&
        (owner == UNSPOOL_LR || is_preserved(owner)))
        SLOT(flow, owner) = (struct unspool_flow_slot){address, value};
}

bool unspool_flow_fork(struct unspool_flow *flow)
{
    /* A shift register with feedback, so that the choices never run out. */
    unsigned bits = flow->choices;
    flow->choices = (uint16_t)(bits >> 1 | ~(bits ^ bits >> 2 ^ bits >> 3 ^ bits >> 5) << 15);
    if (flow->forks != UINT8_MAX)
        flow->forks++;
    return bits & 1;
}

void unspool_flow_start(struct unspool_flow *flow, unspool_word pc)
{
    flow->pc = pc;
    flow->floor = ORIGINAL(UNSPOOL_SP);
    flow->forks = flow->assumed = flow->mode = 0;
    for (unsigned column = 0; column < UNSPOOL_COLUMNS; column++)
        flow->value[column] = ORIGINAL(column);
    for (unsigned column = UNSPOOL_LR; column < flow->columns; column++)
        SLOT(flow, column).address = UNKNOWN;
}

void unspool_flow_pass_call(struct unspool_flow *flow)
{
    for (unsigned column = UNSPOOL_LR; column < UNSPOOL_COLUMNS; column++) {
        if (!is_preserved(column))
            flow->value[column] = UNKNOWN;
    }
}

static unspool_place evaluate(const struct unspool_flow *flow, unspool_place cfa,
                              unspool_place place, unsigned column)
{
    unsigned base = unspool_place_base(place);
    unspool_place value =
        base == UNSPOOL_FROM_CFA ? cfa : unspool_flow_get(flow, base - UNSPOOL_FROM_COLUMN);
    value = unspool_flow_offset(value, unspool_place_offset(place));
    return place & UNSPOOL_PLACE_LOAD ? unspool_flow_load(flow, value, column) : value;
}

bool unspool_flow_pull_back(const struct unspool_flow *flow, struct unspool_rule *rule)
{
    unspool_place cfa = evaluate(flow, UNKNOWN, rule->cfa, UNSPOOL_SP);
    if (column_of(cfa) >= UNSPOOL_COLUMNS)
        return false;
    rule->cfa = cfa;
    for (unsigned column = 0; column < rule->columns; column++) {
        unspool_place place = rule->place[column];
        if (!(is_preserved(column) || rule->interrupts) ||
            (column == UNSPOOL_SP && place == UNSPOOL_SAME)) {
            rule->place[column] = UNSPOOL_SAME;
            continue;
        }
        place = place == UNSPOOL_SAME ? flow->value[column] : evaluate(flow, cfa, place, column);
        if (same_base(place, cfa | UNSPOOL_PLACE_LOAD))
            place += UNSPOOL_FROM_CFA - cfa;
        else if (unspool_flow_is_number(place))
            place = UNKNOWN;
        else if (place == ORIGINAL(column) && column != UNSPOOL_SP)
            place = UNSPOOL_SAME;
        if (column <= UNSPOOL_SP && (place == UNKNOWN || place == UNSPOOL_SAME))
            return false;
        rule->place[column] = place;
    }
    return true;
}

bool unspool_flow_returned(const struct unspool_flow *flow, struct unspool_rule *rule)
{
    unspool_rule_clear(rule);
    rule->cfa = ORIGINAL(UNSPOOL_SP);
    return unspool_flow_pull_back(flow, rule);
}

static void put_original(struct unspool_flow *flow, unsigned column, unspool_place place)
{
    if (place == UNSPOOL_SAME)
        place = ORIGINAL(column);
    if (unspool_is_saved_at_cfa(place)) {
        SLOT(flow, column).address = unspool_column_place(UNSPOOL_SP, unspool_place_offset(place));
        SLOT(flow, column).value = ORIGINAL(column);
    } else if (place - UNSPOOL_FROM_COLUMN < UNSPOOL_COLUMNS) {
        flow->value[column_of(place)] = ORIGINAL(column);
    }
}

bool unspool_flow_start_behind(struct unspool_flow *flow, unspool_word pc,
                               const struct unspool_rule *rule)
{
    unspool_place cfa = rule ? rule->cfa : UNSPOOL_ENTRY_CFA;
    if (column_of(cfa) >= UNSPOOL_COLUMNS ||
        (rule && (rule->interrupts || rule->place[UNSPOOL_SP] != UNSPOOL_SAME)))
        return false;
    unspool_flow_start(flow, pc);
    flow->floor = UNKNOWN;
    for (unsigned column = 0; column < UNSPOOL_COLUMNS; column++)
        flow->value[column] = UNKNOWN;
    for (unsigned column = UNSPOOL_FP; column < flow->columns; column++) {
        if (is_preserved(column))
            put_original(flow, column, rule ? rule->place[column] : UNSPOOL_SAME);
    }
    put_original(flow, UNSPOOL_LR, rule ? rule->place[UNSPOOL_PC] : UNSPOOL_ENTRY_PC);
    flow->value[column_of(cfa)] = unspool_column_place(UNSPOOL_SP, -unspool_place_offset(cfa));
    return true;
}

unspool_place unspool_flow_locate(const struct unspool_flow *flow, unsigned column)
{
    unsigned owner = column == UNSPOOL_PC ? UNSPOOL_LR : column;
    unspool_place address = SLOT(flow, owner).address;
    if (address != UNKNOWN)
        return unspool_memory_place(UNSPOOL_FROM_CFA, unspool_place_offset(address));
    if (flow->value[owner] == ORIGINAL(owner))
        return column == UNSPOOL_PC ? ORIGINAL(owner) : UNSPOOL_SAME;
    for (unsigned holder = UNSPOOL_LR; holder < UNSPOOL_COLUMNS; holder++) {
        if (flow->value[holder] == ORIGINAL(owner))
            return ORIGINAL(holder);
    }
    return UNSPOOL_UNDEFINED;
}

bool unspool_flow_rule(const struct unspool_flow *flow, unsigned base, struct unspool_rule *rule)
{
    for (unsigned next = UNSPOOL_SP; column_of(unspool_flow_get(flow, base)) != UNSPOOL_SP;) {
        if (next == UNSPOOL_COLUMNS)
            return false;
        base = next;
        next += next == UNSPOOL_SP ? UNSPOOL_FP - UNSPOOL_SP : 1;
    }
    rule->interrupts = false;
    rule->cfa = unspool_column_place(base, -unspool_place_offset(flow->value[base]));
    for (unsigned column = 0; column < rule->columns; column++) {
        bool located = column != UNSPOOL_SP && is_preserved(column);
        rule->place[column] = located ? unspool_flow_locate(flow, column) : UNSPOOL_SAME;
    }
    return rule->place[UNSPOOL_PC] != UNSPOOL_UNDEFINED;
}
