/* What each A64 instruction does to the general registers (Arm ARM, chapter C4). */
#include "decoder.h"

#if UNSPOOL_AARCH64
#include "../../core/memory.h"

#define RD(bits) ((bits)&31)
#define RN(bits) ((bits) >> 5 & 31)
#define RA(bits) ((bits) >> 10 & 31)
#define RM(bits) ((bits) >> 16 & 31)
#define UNKNOWN UNSPOOL_FLOW_UNKNOWN

enum {
    LINK = 30,
    SP_OR_ZERO = 31,
    LOADS = 1 << 22,
    VECTOR = 1 << 26,
    SETS_FLAGS = 1 << 29,
    SUBTRACTS = 1 << 30
};

static unspool_word signed_field(uint32_t bits, unsigned low, unsigned count)
{
    return (unspool_word)((int32_t)(bits << (32 - low - count)) >> (32 - count));
}

/* The column of an operand in which 31 is the zero register. */
static unsigned operand(unsigned number)
{
    return number == SP_OR_ZERO ? UNSPOOL_NO_COLUMN : unspool_arch_column(number);
}

static unspool_place base(const struct unspool_flow *flow, uint32_t bits)
{
    return unspool_flow_get(flow, unspool_arch_column(RN(bits)));
}

static enum unspool_transfer set(struct unspool_flow *flow, unsigned column, unspool_place value)
{
    unspool_flow_set(flow, column, value);
    return UNSPOOL_GOES_ON;
}

static enum unspool_transfer clobber(struct unspool_flow *flow, unsigned number)
{
    return set(flow, operand(number), UNKNOWN);
}

/* For the additions in which 31 is sp. */
static enum unspool_transfer add(struct unspool_flow *flow, uint32_t bits, unspool_place amount)
{
    unspool_place sum = unspool_flow_sum(base(flow, bits), amount, bits & SUBTRACTS);
    return set(flow, bits & SETS_FLAGS ? operand(RD(bits)) : unspool_arch_column(RD(bits)),
               bits >> 31 ? sum : UNKNOWN);
}

static unspool_place move_wide(const struct unspool_flow *flow, uint32_t bits)
{
    unsigned shift = 16 * (bits >> 21 & 3);
    unspool_word number = (unspool_word)(bits >> 5 & 0xffff) << shift;
    unspool_place old = unspool_flow_get(flow, operand(RD(bits)));
    if ((bits >> 29 & 3) == 0) {
        number = ~number;
    } else if ((bits >> 29 & 3) == 3) {
        if (!unspool_flow_is_number(old))
            return UNKNOWN;
        number |= unspool_place_offset(old) & ~((unspool_word)0xffff << shift);
    }
    return unspool_flow_number(bits >> 31 ? number : (uint32_t)number);
}

static enum unspool_transfer with_immediate(struct unspool_flow *flow, uint32_t bits)
{
    switch (bits >> 23 & 7) {
    case 2:
        return add(flow, bits, unspool_flow_number((bits >> 10 & 0xfff) << (bits >> 22 & 1) * 12));
    case 3: /* with tags */
    case 4: /* logical */
        if ((bits >> 29 & 3) != 3)
            return set(flow, unspool_arch_column(RD(bits)), UNKNOWN);
        return clobber(flow, RD(bits));
    case 5:
        return set(flow, operand(RD(bits)), move_wide(flow, bits));
    default:
        return clobber(flow, RD(bits));
    }
}

static enum unspool_transfer with_register(struct unspool_flow *flow, uint32_t bits)
{
    unspool_place other = unspool_flow_get(flow, operand(RM(bits)));
    if ((bits & 0x1fe00000) == 0x0b200000) /* extended: by nothing, if uxtx or sxtx */
        return add(flow, bits, (bits & 0x7c00) == 0x6000 ? other : UNKNOWN);
    if ((bits & 0xffe0ffe0) == 0xaa0003e0) /* mov */
        return set(flow, operand(RD(bits)), other);
    if ((bits & 0x1fe00000) == 0x1a400000) /* ccmp, ccmn */
        return UNSPOOL_GOES_ON;
    if ((bits & 0xffff0000) == 0xdac10000) /* signing keeps the address that a walk sees */
        return RD(bits) == LINK ? UNSPOOL_GOES_ON : clobber(flow, RD(bits));
    return clobber(flow, RD(bits));
}

static enum unspool_transfer branch(struct unspool_flow *flow, bool taken, unspool_word words)
{
    if (!taken)
        return UNSPOOL_GOES_ON;
    flow->pc += 4 * words - 4;
    return UNSPOOL_JUMPS;
}

static enum unspool_transfer control(struct unspool_flow *flow, uint32_t bits,
                                     struct unspool_decoded *decoded)
{
    if (bits >> 26 == 0x25) {
        decoded->callee = flow->pc - 4 + 4 * signed_field(bits, 0, 26);
        return UNSPOOL_CALLS;
    }
    if (bits >> 26 == 0x05)
        return branch(flow, true, signed_field(bits, 0, 26));
    if ((bits >> 25 & 0x3f) == 0x1b) /* tbz, tbnz */
        return branch(flow, unspool_flow_fork(flow), signed_field(bits, 5, 14));
    if ((bits >> 25 & 0x3f) == 0x1a || bits >> 24 == 0x54) /* cbz, cbnz, b.cond */
        return branch(flow, unspool_flow_fork(flow), signed_field(bits, 5, 19));
    if (bits >> 24 == 0xd4) /* brk; svc and its kin */
        return (bits >> 21 & 7) == 1 ? UNSPOOL_TRAPS : clobber(flow, 0);
    if (bits >> 22 == 0x354) {
        if ((bits & 0xfffff0ff) == 0xd50040bf) /* msr spsel */
            return set(flow, UNSPOOL_SP, UNKNOWN);
        return bits & 0x200000 ? clobber(flow, RD(bits)) : UNSPOOL_GOES_ON;
    }
    unsigned kind = bits >> 21 & 7;
    if (bits >> 25 != 0x6b || kind > 2) /* eret */
        return UNSPOOL_UNDECODED;
    bool authenticates_lr = kind == 2 && (bits & 0x800);
    flow->value[UNSPOOL_PC] = unspool_flow_get(flow, operand(authenticates_lr ? LINK : RN(bits)));
    return kind == 0 ? UNSPOOL_ESCAPES : kind == 1 ? UNSPOOL_CALLS : UNSPOOL_RETURNS;
}

/* `address` is unknown unless the whole register moves. */
static void move(struct unspool_flow *flow, unsigned number, bool loads, unspool_place address)
{
    if (loads)
        set(flow, operand(number), unspool_flow_load(flow, address, operand(number)));
    else
        unspool_flow_store(flow, address, operand(number));
}

static enum unspool_transfer pair(struct unspool_flow *flow, uint32_t bits,
                                  struct unspool_decoded *decoded)
{
    unsigned size = bits >> 30;
    unsigned scale = bits & VECTOR ? 2 + size : 2 + size / 2;
    unspool_place start = base(flow, bits);
    unspool_place end = unspool_flow_offset(start, signed_field(bits, 15, 7) << scale);
    unspool_place address = (bits >> 23 & 3) == 1 ? start : end;
    if ((bits & VECTOR) && size == 1 && !(bits & LOADS)) {
        unspool_note_float(decoded, RD(bits), address);
        unspool_note_float(decoded, RA(bits), address);
    } else if (!(bits & VECTOR)) {
        address = size == 2 ? address : UNKNOWN;
        move(flow, RD(bits), bits & LOADS, address);
        move(flow, RA(bits), bits & LOADS, unspool_flow_offset(address, 8));
    }
    return bits & 0x800000 ? set(flow, unspool_arch_column(RN(bits)), end) : UNSPOOL_GOES_ON;
}

static enum unspool_transfer single(struct unspool_flow *flow, uint32_t bits,
                                    struct unspool_decoded *decoded)
{
    unsigned size = bits >> 30;
    unsigned operation = bits >> 22 & 3;
    unsigned form = bits >> 10 & 3;
    bool is_scaled = bits & 0x1000000;
    bool has_offset = is_scaled || !(bits & 0x200000);
    bool is_atomic = !has_offset && form != 2; /* or authenticated */
    unspool_place start = base(flow, bits);
    unspool_word offset = is_scaled ? (bits >> 10 & 0xfff) << size : signed_field(bits, 12, 9);
    unspool_place end = has_offset ? unspool_flow_offset(start, offset) : UNKNOWN;
    unspool_place address = size != 3 ? UNKNOWN : !is_scaled && form == 1 ? start : end;
    bool is_prefetch = size == 3 && operation == 2 && !is_atomic;
    if (!(bits & VECTOR) && !is_prefetch)
        move(flow, RD(bits), operation != 0 || is_atomic, address);
    if ((bits & VECTOR) && size == 3 && operation == 0)
        unspool_note_float(decoded, RD(bits), address);
    bool writes_back = !is_scaled && (has_offset ? form & 1 : form == 3);
    return writes_back ? set(flow, unspool_arch_column(RN(bits)), end) : UNSPOOL_GOES_ON;
}

static enum unspool_transfer memory(struct unspool_flow *flow, uint32_t bits,
                                    struct unspool_decoded *decoded)
{
    unsigned kind = bits >> 28 & 3;
    if (kind >= 2)
        return kind == 2 ? pair(flow, bits, decoded) : single(flow, bits, decoded);
    if (bits & VECTOR) /* a literal; or structures, which may step their base */
        return kind == 0 && (bits & 0x800000) ? set(flow, unspool_arch_column(RN(bits)), UNKNOWN)
                                              : UNSPOOL_GOES_ON;
    if (kind == 1) /* a literal, but for a prefetch */
        return bits >> 24 == 0xd8 ? UNSPOOL_GOES_ON : clobber(flow, RD(bits));
    clobber(flow, RM(bits)); /* exclusives; a field that is not used says 31 */
    if (!(bits & LOADS))
        return UNSPOOL_GOES_ON;
    clobber(flow, RA(bits));
    return clobber(flow, RD(bits));
}

static bool moves_from_vector(uint32_t bits)
{
    unsigned opcode = bits >> 16 & 7;
    if ((bits & 0x5f000000) == 0x1e000000 && (!(bits & 0x200000) || !(bits & 0xfc00)))
        return opcode != 2 && opcode != 3 && opcode != 7; /* conversions */
    return (bits & 0xbfe0ec00) == 0x0e002c00;             /* smov, umov */
}

enum unspool_transfer decode_instruction(struct unspool_flow *flow, struct unspool_decoded *decoded)
{
    if (flow->pc % 4 != 0 || !unspool_flow_can_read(flow, flow->pc, 4))
        return UNSPOOL_UNDECODED;
    uint32_t bits = unspool_load32(flow->pc);
    flow->pc += 4;
    *decoded = (struct unspool_decoded){.size = 4};
    unsigned group = bits >> 25 & 15;
    if (group < 4) /* udf; SVE and SME, whose frames have no fixed size */
        return bits >> 16 == 0 ? UNSPOOL_TRAPS : UNSPOOL_UNDECODED;
    if ((group & 5) == 4)
        return memory(flow, bits, decoded);
    if ((group & 7) == 5)
        return with_register(flow, bits);
    if ((group & 7) == 7)
        return moves_from_vector(bits) ? clobber(flow, RD(bits)) : UNSPOOL_GOES_ON;
    return group < 10 ? with_immediate(flow, bits) : control(flow, bits, decoded);
}
#endif
