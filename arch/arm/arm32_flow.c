#include "../../core/arch.h"

#if UNSPOOL_ARM32
#include "arm32_flow.h"

enum unspool_transfer unspool_arm_set(struct unspool_flow *flow, unsigned number,
                                      unspool_place value)
{
    unspool_flow_set(flow, unspool_arm_columns[number], value);
    return number == UNSPOOL_ARM_PC ? UNSPOOL_ESCAPES : UNSPOOL_GOES_ON;
}

enum unspool_transfer unspool_arm_add(struct unspool_flow *flow, unsigned to, unsigned from,
                                      unspool_word offset)
{
    return unspool_arm_set(flow, to, unspool_flow_offset(unspool_arm_get(flow, from), offset));
}

bool unspool_arm_passes(struct unspool_flow *flow, unsigned condition)
{
    if (condition >= UNSPOOL_ARM_ALWAYS) {
        flow->assumed = 0;
        return true;
    }
    /* Neighbours with one condition run together or not at all. Bit 0 negates a condition. */
    if (((flow->assumed - 1U) ^ condition) > 1)
        flow->assumed = (uint8_t)(1 + (condition ^ !unspool_flow_fork(flow)));
    return flow->assumed == 1 + condition;
}

enum unspool_transfer unspool_arm_load_literal(struct unspool_flow *flow, unsigned number,
                                               unspool_word address)
{
    if (address % 4 != 0 || !unspool_flow_can_read(flow, address, 4))
        return unspool_arm_clobber(flow, number);
    unspool_word literal = unspool_load32(address);
    return number == UNSPOOL_ARM_PC ? unspool_arm_jump(flow, literal)
                                    : unspool_arm_set(flow, number, unspool_flow_number(literal));
}

UNSPOOL_INLINE void move_word(struct unspool_flow *flow, uint32_t bits, unsigned number,
                              unspool_place address)
{
    unsigned column = unspool_arm_columns[number];
    if (!(bits & UNSPOOL_ARM_LOADS))
        unspool_flow_store(flow, address, column);
    else
        flow->value[column] = unspool_flow_load(flow, address, column);
}

enum unspool_transfer unspool_arm_move_many(struct unspool_flow *flow, uint32_t bits)
{
    unsigned base = bits >> 16 & 15;
    unspool_word bytes = 0;
    for (uint32_t left = bits & 0xffff; left != 0; left &= left - 1)
        bytes += 4;
    bool upward = bits & UNSPOOL_ARM_UPWARD;
    unspool_place start = unspool_arm_get(flow, base);
    unspool_place end = unspool_flow_offset(start, upward ? bytes : -bytes);
    unspool_place address = upward ? start : end;
    if (upward == !!(bits & UNSPOOL_ARM_INDEXES))
        address = unspool_flow_offset(address, 4);

    for (unsigned number = 0; number < UNSPOOL_ARM_REGISTERS; number++) {
        if (bits >> number & 1) {
            move_word(flow, bits, number, address);
            address = unspool_flow_offset(address, 4);
        }
    }
    bool loads = bits & UNSPOOL_ARM_LOADS;
    if ((bits & UNSPOOL_ARM_WRITES_BACK) && !(loads && (bits >> base & 1)))
        unspool_arm_set(flow, base, end);
    if (!loads || !(bits >> UNSPOOL_ARM_PC & 1))
        return UNSPOOL_GOES_ON;
    return base == UNSPOOL_ARM_SP ? UNSPOOL_RETURNS : UNSPOOL_ESCAPES;
}

enum unspool_transfer unspool_arm_move(struct unspool_flow *flow, uint32_t bits,
                                       unspool_word offset, unsigned size)
{
    unsigned base = bits >> 16 & 15;
    unsigned number = bits >> 12 & 15;
    unspool_place start = unspool_arm_get(flow, base);
    unspool_place end = unspool_flow_offset(start, bits & UNSPOOL_ARM_UPWARD ? offset : -offset);
    unspool_place address = bits & UNSPOOL_ARM_INDEXES ? end : start;
    move_word(flow, bits, number, size < 4 ? UNSPOOL_FLOW_UNKNOWN : address);
    if (size == 8)
        move_word(flow, bits, bits >> 8 & 15, unspool_flow_offset(address, 4));
    if (bits & UNSPOOL_ARM_WRITES_BACK)
        unspool_arm_set(flow, base, end);
    /* A smaller load to pc is a hint. */
    if (number != UNSPOOL_ARM_PC || size != 4 || !(bits & UNSPOOL_ARM_LOADS))
        return UNSPOOL_GOES_ON;
    bool pops = base == UNSPOOL_ARM_SP && (bits & UNSPOOL_ARM_WRITES_BACK);
    return pops ? UNSPOOL_RETURNS : UNSPOOL_ESCAPES;
}

enum unspool_transfer unspool_arm_coprocessor(struct unspool_flow *flow, uint32_t bits,
                                              struct unspool_decoded *decoded)
{
    unsigned base = bits >> 16 & 15;
    if ((bits & 0x0ff00000) == 0x0c500000) { /* to two registers */
        unspool_arm_clobber(flow, base);
        unspool_arm_clobber(flow, bits >> 12 & 15);
    } else if ((bits & 0x0f100010) == 0x0e100010) { /* to one, or to the flags */
        unspool_arm_clobber(flow, bits >> 12 & 15);
    } else if ((bits & 0x0e200000) == 0x0c200000 &&
               (bits & (UNSPOOL_ARM_INDEXES | UNSPOOL_ARM_UPWARD))) { /* vpush, vpop */
        unspool_word bytes = (bits & 0xff) * 4;
        unspool_arm_add(flow, base, base, bits & UNSPOOL_ARM_UPWARD ? bytes : -bytes);
        for (unsigned i = 0; decoded && (bits & 0x0fff0f00) == 0x0d2d0b00 && i < bytes / 8; i++)
            unspool_note_float(decoded, (bits >> 12 & 15) + i, flow->value[UNSPOOL_SP]);
    }
    return UNSPOOL_GOES_ON;
}
#endif
