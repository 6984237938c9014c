/* Whole rules from the packed table. */
#include "packed.h"

static bool table_holds(uint32_t offset, uint32_t size)
{
    return offset % 4 == 0 && offset <= unspool_packed_room() &&
           size <= unspool_packed_room() - offset;
}

static enum unspool_stop read_rule(uint32_t offset, struct unspool_rule *rule)
{
    if (!table_holds(offset, UNSPOOL_PACKED_COLUMNS_AT))
        return UNSPOOL_BAD_TABLE;
    unspool_word record = unspool_packed_address() + offset;
    uint32_t count = UNSPOOL_PACKED_FIELD(unspool_packed_rule, record, count);
    uint32_t places = (UNSPOOL_PACKED_COLUMNS_AT + count + 3) / 4 * 4;
    if (!table_holds(offset, places + 4 * count))
        return UNSPOOL_BAD_TABLE;

    rule->cfa = UNSPOOL_PACKED_FIELD(unspool_packed_rule, record, cfa);
    rule->interrupts = UNSPOOL_PACKED_FIELD(unspool_packed_rule, record, interrupts) != 0;
    for (uint32_t i = 0; i < count; i++) {
        unsigned column = unspool_load8(record + UNSPOOL_PACKED_COLUMNS_AT + i);
        if (column < rule->columns)
            rule->place[column] = unspool_load32(record + places + 4 * i);
    }
    return UNSPOOL_OK;
}

enum unspool_stop unspool_packed_find(unspool_word pc, bool interrupted, struct unspool_rule *rule)
{
    unspool_word address = unspool_lookup_address(pc, interrupted);
    unspool_word table = unspool_packed_address();
    struct unspool_region region = {0};
    enum unspool_stop stop = unspool_region_open(&region, address);
    if (stop != UNSPOOL_OK)
        return stop;
    rule->code_start = unspool_region_start(region.at);
    unspool_word number = unspool_region_lookup(&region, unspool_region_offset(&region, address));

    rule->interrupts = false;
    unspool_word lost =
        ~unspool_packed_word(table + offsetof(struct unspool_packed_header, kept_columns));
    lost &= UNSPOOL_FIRST_COLUMNS(UNSPOOL_COLUMNS);
    for (unsigned column = 0; column < rule->columns; column++, lost >>= 1)
        rule->place[column] = lost & 1 ? UNSPOOL_UNDEFINED : UNSPOOL_SAME;

    unspool_step step = unspool_region_step(&region, number);
    uint32_t record = step;
    if (unspool_step_moves(step)) {
        uint32_t rules = UNSPOOL_REGION(region.at, rules);
        uint32_t listed = rules + 4 * (uint32_t)~number;
        if (!table_holds(listed, 4) && rules != 0)
            return UNSPOOL_BAD_TABLE;
        if (rules == 0 || (record = unspool_load32(table + listed)) == 0) {
            unspool_step_to_rule(step, rule);
            return UNSPOOL_OK;
        }
    } else if (step < UNSPOOL_STEP_USE_RULE) {
        rule->place[UNSPOOL_PC] = UNSPOOL_UNDEFINED;
        return unspool_step_stop(step);
    }
    return read_rule(record, rule);
}
