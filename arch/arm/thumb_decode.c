/* What each Thumb instruction does to the core registers (Armv7-M ARM, chapter A5). A flow's
 * `mode` is the ITSTATE. */
#include "../../core/arch.h"

#if UNSPOOL_ARM32
#include "arm32_flow.h"

#define SP UNSPOOL_ARM_SP
#define LR UNSPOOL_ARM_LR
#define PC UNSPOOL_ARM_PC
#define AT_OFFSET (UNSPOOL_ARM_INDEXES | UNSPOOL_ARM_UPWARD)
#define HAS_STACK_REGISTERS UNSPOOL_HARDWARE_FRAMES

enum {
    POP = 0xbc00,
    STORE_R0_OVER_R1 = 0x9001, /* str r0, [sp, #4] */
    CONTROL_REGISTER = 20,
    MSP_REGISTER = 8
};

/* The halfword that lies `distance` bytes before the next instruction, or 0. */
static unsigned halfword_before(const struct unspool_flow *flow, unsigned distance)
{
    unspool_word address = flow->pc - 1 - distance;
    return unspool_flow_can_read(flow, address, 2) ? unspool_load16(address) : 0;
}

/* Only the instructions before it tell what a `bx` is for. */
UNSPOOL_INLINE enum unspool_transfer exchange(struct unspool_flow *flow, unsigned number)
{
    if (number == PC)
        return unspool_arm_jump(flow, (flow->pc + 1) & ~3U);
    unspool_arm_add(flow, PC, number, 0);
    unsigned previous = halfword_before(flow, 4);
    if (number == UNSPOOL_ARM_IP) {
        bool after_movt = (halfword_before(flow, 6) & 0xfbf0) == 0xf2c0;
        return previous == (POP | 1) || after_movt ? UNSPOOL_TAIL_CALLS /* a linker's veneer */
                                                   : UNSPOOL_ESCAPES;
    }
    if (previous >> 7 == 0xb000 >> 7) /* add sp */
        previous = halfword_before(flow, 6);
    return number == LR || (number < 4 && previous == (POP | 1U << number)) ? UNSPOOL_RETURNS
                                                                            : UNSPOOL_ESCAPES;
}

UNSPOOL_INLINE enum unspool_transfer high_registers(struct unspool_flow *flow, unsigned bits)
{
    unsigned to = (bits & 7) | (bits >> 4 & 8);
    unsigned from = bits >> 3 & 15;
    switch (bits >> 8 & 3) {
    case 0:
        return unspool_arm_set(
            flow, to, unspool_flow_sum(unspool_arm_get(flow, to), unspool_arm_get(flow, from), 0));
    case 1:
        return UNSPOOL_GOES_ON;
    case 2:
        return unspool_arm_add(flow, to, from, 0);
    default:
        return bits & 0x80 ? UNSPOOL_CALLS : exchange(flow, from);
    }
}

UNSPOOL_INLINE enum unspool_transfer miscellaneous(struct unspool_flow *flow, unsigned bits)
{
    uint32_t on_stack = SP << 16 | UNSPOOL_ARM_WRITES_BACK | (bits & 0xff);
    switch (bits >> 8 & 15) {
    case 0:
        return unspool_arm_add(flow, SP, SP, bits & 0x80 ? -(bits & 0x7f) * 4 : (bits & 0x7f) * 4);
    case 1:
    case 3:
    case 9:
    case 11: /* cbz, cbnz */
        if (!unspool_flow_fork(flow))
            return UNSPOOL_GOES_ON;
        return unspool_arm_jump(flow, flow->pc + 2 + (bits >> 2 & 0x3e) + (bits >> 3 & 0x40));
    case 2:
    case 10:
        return unspool_arm_clobber(flow, bits & 7);
    case 4:
    case 5:
        return unspool_arm_move_many(flow, on_stack | UNSPOOL_ARM_INDEXES | (bits & 0x100) << 6);
    case 12:
    case 13:
        on_stack |= UNSPOOL_ARM_UPWARD | UNSPOOL_ARM_LOADS | (bits & 0x100) << 7;
        if (bits != (POP | 0x101) || halfword_before(flow, 4) != STORE_R0_OVER_R1)
            return unspool_arm_move_many(flow, on_stack);
        unspool_arm_move_many(flow, on_stack);
        return UNSPOOL_TAIL_CALLS; /* lld's veneer */
    case 15:
        if (bits & 15)
            flow->mode = (uint8_t)bits;
        return UNSPOOL_GOES_ON;
    case 6:
    case 14: /* cps, bkpt */
        return UNSPOOL_GOES_ON;
    default:
        return UNSPOOL_UNDECODED;
    }
}

UNSPOOL_INLINE enum unspool_transfer narrow(struct unspool_flow *flow, unsigned bits)
{
    unsigned low = bits & 7;
    unsigned middle = bits >> 3 & 7;
    unsigned high = bits >> 8 & 7;
    unsigned byte = bits & 0xff;
    unsigned five = bits >> 6 & 31;
    uint32_t loads = bits & 0x800 ? UNSPOOL_ARM_LOADS : 0;
    unspool_place value = unspool_arm_get(flow, middle);

    switch (bits >> 11) {
    case 0: /* lsls, which builds the sizes of large frames */
        if (five != 0)
            value = unspool_flow_is_number(value)
                        ? unspool_flow_number(unspool_place_offset(value) << five)
                        : UNSPOOL_FLOW_UNKNOWN;
        return unspool_arm_set(flow, low, value);
    case 3:
        value = unspool_flow_sum(
            value, bits & 0x400 ? unspool_flow_number(five & 7) : unspool_arm_get(flow, five & 7),
            bits & 0x200);
        return unspool_arm_set(flow, low, value);
    case 4:
        return unspool_arm_set(flow, high, unspool_flow_number(byte));
    case 6:
    case 7:
        return unspool_arm_add(flow, high, high, loads ? -byte : byte);
    case 8:
        if (bits & 0x400)
            return high_registers(flow, bits);
        if (five == 8 || five == 10 || five == 11) /* tst, cmp, cmn */
            return UNSPOOL_GOES_ON;
        return unspool_arm_clobber(flow, low);
    case 9:
        return unspool_arm_load_literal(flow, high, ((flow->pc + 1) & ~3U) + 4 * byte);
    case 10:
        return high >= 6 ? unspool_arm_clobber(flow, low) : UNSPOOL_GOES_ON;
    case 12:
    case 13:
        return unspool_arm_move(flow, AT_OFFSET | loads | middle << 16 | low << 12, 4 * five, 4);
    case 5:
    case 14:
    case 16:
        return UNSPOOL_GOES_ON;
    case 18:
    case 19:
        return unspool_arm_move(flow, AT_OFFSET | loads | SP << 16 | high << 12, 4 * byte, 4);
    case 20:
    case 21:
        return unspool_arm_add(flow, high, loads ? SP : PC, 4 * byte);
    case 22:
    case 23:
        return miscellaneous(flow, bits);
    case 24:
    case 25:
        return unspool_arm_move_many(flow, UNSPOOL_ARM_UPWARD | UNSPOOL_ARM_WRITES_BACK | loads |
                                               high << 16 | byte);
    case 26:
    case 27:
        if (bits >= 0xde00) /* udf, svc */
            return bits < 0xdf00 ? UNSPOOL_TRAPS : unspool_arm_clobber(flow, 0);
        if (!unspool_flow_fork(flow))
            return UNSPOOL_GOES_ON;
        return unspool_arm_jump(flow, flow->pc + 2 + unspool_sign_extend(byte << 1, 9));
    case 28:
        return unspool_arm_jump(flow, flow->pc + 2 + unspool_sign_extend(bits << 1, 12));
    default:
        return unspool_arm_clobber(flow, low);
    }
}

/* In these, a destination of pc means none. */
UNSPOOL_INLINE enum unspool_transfer compute(struct unspool_flow *flow, unsigned to,
                                             unspool_place value)
{
    return to == PC ? UNSPOOL_GOES_ON : unspool_arm_set(flow, to, value);
}

UNSPOOL_INLINE enum unspool_transfer arithmetic(struct unspool_flow *flow, uint32_t bits,
                                                unspool_place operand)
{
    unsigned opcode = bits >> 21 & 15;
    unsigned from = bits >> 16 & 15;
    if (opcode == 8 || opcode == 13)
        operand = unspool_flow_sum(unspool_arm_get(flow, from), operand, opcode == 13);
    else if (opcode != 2 || from != PC) /* not mov */
        operand = UNSPOOL_FLOW_UNKNOWN;
    return compute(flow, bits >> 8 & 15, operand);
}

UNSPOOL_INLINE enum unspool_transfer with_immediate(struct unspool_flow *flow, uint32_t bits)
{
    unsigned to = bits >> 8 & 15;
    unsigned from = bits >> 16 & 15;
    unspool_word twelve = (bits >> 15 & 0x800) | (bits >> 4 & 0x700) | (bits & 0xff);
    if (!(bits & 0x2000000)) {
        unspool_place operand = UNSPOOL_FLOW_UNKNOWN; /* a pattern of bytes */
        if (twelve < 0x100 || twelve >= 0x400)
            operand = unspool_flow_number(
                twelve < 0x100 ? twelve : (0x80 | (twelve & 0x7f)) << (32 - (twelve >> 7)));
        return arithmetic(flow, bits, operand);
    }
    unsigned opcode = bits >> 20 & 31;
    if (opcode == 0 || opcode == 10) /* addw, subw */
        return unspool_arm_add(flow, to, from, opcode ? -twelve : twelve);
    return compute(flow, to,
                   opcode == 4 ? unspool_flow_number(from << 12 | twelve) : UNSPOOL_FLOW_UNKNOWN);
}

UNSPOOL_INLINE enum unspool_transfer control(struct unspool_flow *flow, uint32_t bits)
{
    switch (bits >> 21 & 0x3f) {
    case 0x1c: /* msr */
        if (HAS_STACK_REGISTERS &&
            ((bits & 0xff) == MSP_REGISTER || (bits & 0xff) == CONTROL_REGISTER))
            return unspool_arm_clobber(flow, SP);
        return UNSPOOL_GOES_ON;
    case 0x1d: /* hints and barriers; or cps to another mode, with its own sp and lr */
        if ((bits & 0x100100) != 0x100)
            return UNSPOOL_GOES_ON;
        unspool_arm_clobber(flow, LR);
        return unspool_arm_clobber(flow, SP);
    case 0x1f: /* mrs */
        return compute(flow, bits >> 8 & 15, UNSPOOL_FLOW_UNKNOWN);
    case 0x3f:
        return bits & 0x2000 ? UNSPOOL_TRAPS : unspool_arm_clobber(flow, 0); /* udf; smc, hvc */
    default:
        return UNSPOOL_UNDECODED;
    }
}

UNSPOOL_INLINE enum unspool_transfer branch(struct unspool_flow *flow, uint32_t bits,
                                            struct unspool_decoded *decoded)
{
    uint32_t sign = bits >> 26 & 1;
    uint32_t j1 = bits >> 13 & 1;
    uint32_t j2 = bits >> 11 & 1;
    uint32_t low = (bits & 0x7ff) << 1;
    if (!(bits & 0x5000)) {
        if ((bits >> 22 & 15) >= UNSPOOL_ARM_ALWAYS)
            return control(flow, bits);
        if (!unspool_flow_fork(flow))
            return UNSPOOL_GOES_ON;
        low |= sign << 20 | j2 << 19 | j1 << 18 | (bits >> 4 & 0x3f000);
        return unspool_arm_jump(flow, flow->pc + unspool_sign_extend(low, 21));
    }
    low |= sign << 24 | (j1 ^ sign ^ 1) << 23 | (j2 ^ sign ^ 1) << 22 | (bits >> 4 & 0x3ff000);
    unspool_word target = flow->pc + unspool_sign_extend(low, 25);
    if (!(bits & 0x4000))
        return unspool_arm_jump(flow, target);
    if ((bits & 0x1001) == 1) /* the loops of Armv8.1-M count in lr */
        return unspool_arm_clobber(flow, LR);
    return unspool_arm_call(decoded, bits & 0x1000 ? target : target & ~3U);
}

UNSPOOL_INLINE enum unspool_transfer dual_or_exclusive(struct unspool_flow *flow, uint32_t bits)
{
    if (bits == 0xe97fe97f) /* sg */
        return UNSPOOL_GOES_ON;
    if (bits & (UNSPOOL_ARM_INDEXES | UNSPOOL_ARM_WRITES_BACK))
        return unspool_arm_move(flow, bits, 4 * (bits & 0xff), 8);
    if ((bits & 0xfff0ffe0) == 0xe8d0f000) { /* tbb, tbh */
        unspool_word table = flow->pc - 1;
        if ((bits >> 16 & 15) != PC || !unspool_flow_can_read(flow, table, 2))
            return unspool_arm_clobber(flow, PC);
        flow->pc += 2U * (bits & 0x10 ? unspool_load16(table) : unspool_load8(table));
        return UNSPOOL_SWITCHES;
    }
    if (bits & UNSPOOL_ARM_LOADS)
        compute(flow, bits >> 12 & 15, UNSPOOL_FLOW_UNKNOWN);
    else if (bits & UNSPOOL_ARM_UPWARD)
        return compute(flow, bits & 15, UNSPOOL_FLOW_UNKNOWN);
    return compute(flow, bits >> 8 & 15, UNSPOOL_FLOW_UNKNOWN);
}

UNSPOOL_INLINE enum unspool_transfer single(struct unspool_flow *flow, uint32_t bits)
{
    if ((bits & 0x1100000) == 0x1000000)
        return unspool_arm_move_vector(flow, bits);
    unsigned size = 1U << (bits >> 21 & 3);
    uint32_t form = bits & (UNSPOOL_ARM_LOADS | 0xff000);
    unspool_word offset = bits & 0xfff;
    bool is_long = bits & UNSPOOL_ARM_UPWARD;
    if ((bits >> 16 & 15) == PC && size == 4)
        return unspool_arm_load_literal(flow, bits >> 12 & 15,
                                        (flow->pc & ~3U) + (is_long ? offset : -offset));
    if (is_long || (bits >> 16 & 15) == PC) {
        form |= AT_OFFSET;
    } else if (bits & 0x800) {
        form |= (bits & 0x600) << 14 | (bits & 0x100) << 13;
        offset &= 0xff;
    } else {
        form |= AT_OFFSET;
        offset = UNSPOOL_WORD_MAX / 2; /* from a register */
    }
    return size == 8 ? UNSPOOL_UNDECODED : unspool_arm_move(flow, form, offset, size);
}

UNSPOOL_INLINE enum unspool_transfer wide(struct unspool_flow *flow, uint32_t bits,
                                          struct unspool_decoded *decoded)
{
    switch (bits >> 25 & 15) {
    case 4:
        if (bits & 0x400000)
            return dual_or_exclusive(flow, bits);
        if (!(bits & UNSPOOL_ARM_INDEXES) == !(bits & UNSPOOL_ARM_UPWARD)) /* srs, rfe */
            return UNSPOOL_UNDECODED;
        if ((bits >> 16 & 15) == PC) /* clrm */
            bits &= ~(1U << PC | 1U << SP);
        return unspool_arm_move_many(flow, bits);
    case 5:
        return arithmetic(flow, bits,
                          bits & 0xf0f0 ? UNSPOOL_FLOW_UNKNOWN : unspool_arm_get(flow, bits & 15));
    case 8:
    case 9:
    case 10:
    case 11:
        return bits & 0x8000 ? branch(flow, bits, decoded) : with_immediate(flow, bits);
    case 12:
        return single(flow, bits);
    case 13:
        if ((bits & 0x1800000) == 0x1800000) /* a long multiplication */
            compute(flow, bits >> 12 & 15, UNSPOOL_FLOW_UNKNOWN);
        return compute(flow, bits >> 8 & 15, UNSPOOL_FLOW_UNKNOWN);
    default:
        return unspool_arm_coprocessor(flow, bits, decoded);
    }
}

enum unspool_transfer unspool_thumb_decode(struct unspool_flow *flow,
                                           struct unspool_decoded *decoded)
{
    unspool_word address = flow->pc - 1;
    if (address % 2 != 0 || !unspool_flow_can_read(flow, address, 2))
        return UNSPOOL_UNDECODED;
    uint32_t bits = unspool_load16(address);
    unsigned size = bits >= 0xe800 ? 4 : 2;
    if (!unspool_flow_can_read(flow, address, size))
        return UNSPOOL_UNDECODED;
    flow->pc += size;
    if (decoded)
        unspool_begin_decoded(decoded, size);

    unsigned it = flow->mode;
    flow->mode = (uint8_t)(it & 7 ? (it & 0xe0) | (it << 1 & 0x1f) : 0);
    if (!unspool_arm_passes(flow, it ? it >> 4 : UNSPOOL_ARM_ALWAYS))
        return UNSPOOL_GOES_ON;
    return size == 2 ? narrow(flow, bits)
                     : wide(flow, bits << 16 | unspool_load16(address + 2), decoded);
}
#endif
