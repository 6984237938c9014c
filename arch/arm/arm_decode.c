/* What each ARM instruction does to the core registers (Armv7-A and -R ARM, chapter A5). */
#include "../../core/arch.h"

#if UNSPOOL_ARM32 && !UNSPOOL_CORTEX_M
#include "arm32_flow.h"

#define SP UNSPOOL_ARM_SP
#define LR UNSPOOL_ARM_LR
#define PC UNSPOOL_ARM_PC

enum {
    SETS_FLAGS = 1 << 20,
    SUB = 2,
    ADD = 4,
    MOV = 13,
    MVN = 15
};

#define MOV_LR_PC 0x01a0e00fU
#define RD(bits) ((bits) >> 12 & 15)
#define RN(bits) ((bits) >> 16 & 15)
#define BY_REGISTER (UNSPOOL_WORD_MAX / 2) /* an offset that no place can hold */

static enum unspool_transfer exchange(struct unspool_flow *flow, unsigned number)
{
    unspool_arm_add(flow, PC, number, 0);
    if (number == UNSPOOL_ARM_IP && unspool_flow_can_read(flow, flow->pc - 8, 4)) {
        uint32_t previous = unspool_load32(flow->pc - 8);
        /* A linker's veneer: after movt ip, or ldr ip, [pc]. */
        if ((previous & 0xfff0f000) == 0xe340c000 || previous >> 12 == 0xe59fc)
            return UNSPOOL_TAIL_CALLS;
    }
    return number == LR ? UNSPOOL_RETURNS : UNSPOOL_ESCAPES;
}

static enum unspool_transfer arithmetic(struct unspool_flow *flow, uint32_t bits,
                                        unspool_place operand)
{
    unsigned opcode = bits >> 21 & 15;
    if (opcode >> 2 == 2) /* a comparison */
        return UNSPOOL_GOES_ON;
    if (RD(bits) == PC && (bits & SETS_FLAGS)) /* the return from an exception */
        return UNSPOOL_UNDECODED;
    if ((bits & 0x0fffffff) == 0x01a0f00e) /* mov pc, lr */
        return exchange(flow, LR);
    if (opcode == ADD || opcode == SUB)
        operand = unspool_flow_sum(unspool_arm_get(flow, RN(bits)), operand, opcode == SUB);
    else if (opcode == MVN)
        operand = unspool_flow_sum(unspool_flow_number(UNSPOOL_WORD_MAX), operand, true);
    else if (opcode != MOV)
        operand = UNSPOOL_FLOW_UNKNOWN;
    return unspool_arm_set(flow, RD(bits), operand);
}

/* Indexing afterwards always writes back. */
static uint32_t addressing(uint32_t bits)
{
    return bits & UNSPOOL_ARM_INDEXES ? bits : bits | UNSPOOL_ARM_WRITES_BACK;
}

static enum unspool_transfer halfword_or_dual(struct unspool_flow *flow, uint32_t bits)
{
    unspool_word offset = bits & 0x400000 ? (bits >> 4 & 0xf0) | (bits & 15) : BY_REGISTER;
    if ((bits & UNSPOOL_ARM_LOADS) || !(bits & 0x40))
        return unspool_arm_move(flow, addressing(bits), offset, 2);
    uint32_t form = (addressing(bits) & ~0xfffU) | (RD(bits) | 1) << 8;
    return unspool_arm_move(flow, bits & 0x20 ? form : form | UNSPOOL_ARM_LOADS, offset, 8);
}

static enum unspool_transfer miscellaneous(struct unspool_flow *flow, uint32_t bits)
{
    unsigned opcode = bits >> 21 & 3;
    unsigned kind = bits >> 4 & 15;
    if (kind >= 8) { /* halfword multiplications */
        if (opcode == 2)
            unspool_arm_clobber(flow, RD(bits));
        return unspool_arm_clobber(flow, RN(bits));
    }
    if (opcode == 1 && kind >= 1 && kind <= 3)
        return kind == 3 ? UNSPOOL_CALLS : exchange(flow, bits & 15);
    if (kind == 6) /* eret */
        return UNSPOOL_UNDECODED;
    if (kind == 7 || (kind == 0 && (opcode & 1))) /* bkpt, smc, hvc; msr */
        return UNSPOOL_GOES_ON;
    return unspool_arm_clobber(flow, RD(bits));
}

static enum unspool_transfer with_register(struct unspool_flow *flow, uint32_t bits)
{
    if ((bits & 0xf0) == 0x90) {
        if (bits & 0x1000000) { /* swaps and exclusives */
            if ((bits & 0xf00000) == 0xb00000)
                unspool_arm_clobber(flow, RD(bits) | 1);
            unspool_arm_clobber(flow, RD(bits));
            return UNSPOOL_GOES_ON;
        }
        if ((bits & 0x800000) || (bits & 0xf00000) == 0x400000) /* a long multiplication */
            unspool_arm_clobber(flow, RD(bits));
        return unspool_arm_clobber(flow, RN(bits));
    }
    if ((bits & 0x90) == 0x90)
        return halfword_or_dual(flow, bits);
    if ((bits & 0x1900000) == 0x1000000)
        return miscellaneous(flow, bits);
    return arithmetic(flow, bits,
                      bits & 0xff0 ? UNSPOOL_FLOW_UNKNOWN : unspool_arm_get(flow, bits & 15));
}

static enum unspool_transfer with_immediate(struct unspool_flow *flow, uint32_t bits)
{
    if ((bits & 0x1900000) == 0x1000000) {
        if (bits & 0x200000) /* msr, hints */
            return UNSPOOL_GOES_ON;
        unspool_place number = unspool_flow_number(RN(bits) << 12 | (bits & 0xfff));
        return unspool_arm_set(flow, RD(bits), bits & 0x400000 ? UNSPOOL_FLOW_UNKNOWN : number);
    }
    unsigned turn = bits >> 7 & 30;
    uint32_t byte = bits & 0xff;
    return arithmetic(flow, bits, unspool_flow_number(byte >> turn | byte << (-turn & 31)));
}

static enum unspool_transfer media(struct unspool_flow *flow, uint32_t bits)
{
    unsigned opcode = bits >> 20 & 31;
    if (opcode == 31 && (bits & 0xe0) == 0xe0)
        return UNSPOOL_TRAPS;
    if (opcode == 0x14)
        unspool_arm_clobber(flow, RD(bits));
    bool multiplies = opcode >= 0x10 && opcode <= 0x18;
    return unspool_arm_clobber(flow, multiplies ? RN(bits) : RD(bits));
}

static enum unspool_transfer single(struct unspool_flow *flow, uint32_t bits, unspool_word offset)
{
    if ((bits & 0x0f7f0000) == 0x051f0000)
        return unspool_arm_load_literal(
            flow, RD(bits), flow->pc + 4 + (bits & UNSPOOL_ARM_UPWARD ? offset : -offset));
    return unspool_arm_move(flow, addressing(bits), offset, bits & 0x400000 ? 1 : 4);
}

static unspool_word branch_target(const struct unspool_flow *flow, uint32_t bits)
{
    return flow->pc + 4 + unspool_sign_extend(bits << 2, 26);
}

static enum unspool_transfer unconditional(struct unspool_flow *flow, uint32_t bits,
                                           struct unspool_decoded *decoded)
{
    switch (bits >> 25 & 7) {
    case 0: /* cps to another mode, with its own sp and lr */
        if (!(bits & 0x20000))
            return UNSPOOL_GOES_ON;
        unspool_arm_clobber(flow, LR);
        return unspool_arm_clobber(flow, SP);
    case 2:
        return bits & 0x1100000 ? UNSPOOL_GOES_ON : unspool_arm_move_vector(flow, bits);
    case 4: /* srs, rfe */
        return UNSPOOL_UNDECODED;
    case 5:
        return unspool_arm_call(decoded, branch_target(flow, bits) + (bits >> 23 & 2) + 1);
    case 6:
    case 7:
        return unspool_arm_coprocessor(flow, bits, decoded);
    default:
        return UNSPOOL_GOES_ON;
    }
}

static enum unspool_transfer conditional(struct unspool_flow *flow, uint32_t bits,
                                         struct unspool_decoded *decoded)
{
    switch (bits >> 25 & 7) {
    case 0:
        return with_register(flow, bits);
    case 1:
        return with_immediate(flow, bits);
    case 2:
        return single(flow, bits, bits & 0xfff);
    case 3:
        return bits & 0x10 ? media(flow, bits) : single(flow, bits, BY_REGISTER);
    case 4: /* with ^, another mode's registers or the return from an exception */
        return bits & 0x400000 ? UNSPOOL_UNDECODED : unspool_arm_move_many(flow, bits);
    case 5:
        return bits & 0x1000000 ? unspool_arm_call(decoded, branch_target(flow, bits))
                                : unspool_arm_jump(flow, branch_target(flow, bits));
    default:
        return (bits >> 24 & 15) == 15 ? unspool_arm_clobber(flow, 0) /* svc */
                                       : unspool_arm_coprocessor(flow, bits, decoded);
    }
}

enum unspool_transfer unspool_arm_decode(struct unspool_flow *flow, struct unspool_decoded *decoded)
{
    if (flow->pc % 4 != 0 || !unspool_flow_can_read(flow, flow->pc, 4))
        return UNSPOOL_UNDECODED;
    uint32_t bits = unspool_load32(flow->pc);
    flow->pc += 4;
    if (decoded)
        unspool_begin_decoded(decoded, 4);
    bool passes = unspool_arm_passes(flow, bits >> 28);
    if (bits >> 28 == 15)
        return unconditional(flow, bits, decoded);
    if ((bits >> 25 & 7) == 5)
        flow->assumed = 0;
    if (!passes)
        return UNSPOOL_GOES_ON;

    unspool_word next = flow->pc;
    enum unspool_transfer transfer = conditional(flow, bits, decoded);
    /* The call of Armv4, and clang's of a function that never returns. */
    if (transfer == UNSPOOL_GOES_ON || transfer >= UNSPOOL_TRAPS || transfer == UNSPOOL_CALLS ||
        !unspool_flow_can_read(flow, next - 8, 4) ||
        unspool_load32(next - 8) << 4 != MOV_LR_PC << 4)
        return transfer;
    unspool_word callee = transfer == UNSPOOL_JUMPS ? flow->pc : 0;
    flow->pc = next;
    return unspool_arm_call(decoded, callee);
}
#endif
