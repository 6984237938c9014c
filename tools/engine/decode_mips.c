/* What each MIPS32 and MIPS64 instruction, up to release 5, does to the general registers. A
 * branch and its delay slot are one instruction here, as they are to an interrupt. */
#include "decoder.h"

#if UNSPOOL_MIPS
#include "../../core/memory.h"

#define RS(bits) ((bits) >> 21 & 31)
#define RT(bits) ((bits) >> 16 & 31)
#define RD(bits) ((bits) >> 11 & 31)
#define IMMEDIATE(bits) ((unspool_word)(int16_t)(bits))
#define UNKNOWN UNSPOOL_FLOW_UNKNOWN

enum {
    RA = 31,
    IS_64 = UNSPOOL_WORD_SIZE == 8,
    LOAD_WORD = IS_64 ? 0x37 : 0x23,
    STORE_WORD = IS_64 ? 0x3f : 0x2b,
    STORE_DOUBLE = 0x3d,
    ERET = 0x42000018,
    DERET = 0x4200001f
};

static unspool_place get(const struct unspool_flow *flow, unsigned number)
{
    return number == 0 ? UNSPOOL_FLOW_NUMBER : unspool_flow_get(flow, unspool_arch_column(number));
}

static enum unspool_transfer set(struct unspool_flow *flow, unsigned number, unspool_place value)
{
    unspool_flow_set(flow, unspool_arch_column(number), value);
    return UNSPOOL_GOES_ON;
}

/* On MIPS64, what a 32-bit operation leaves is no address. */
static unspool_place narrowed(unspool_place value)
{
    return IS_64 && !unspool_flow_is_number(value) ? UNKNOWN : value;
}

static enum unspool_transfer special(struct unspool_flow *flow, uint32_t bits)
{
    unsigned function = bits % 64;
    unspool_place sum = unspool_flow_sum(get(flow, RS(bits)), get(flow, RT(bits)), function & 2);
    switch (function) {
    case 0x08: /* jr, jalr: in a delay slot */
    case 0x09:
        return UNSPOOL_UNDECODED;
    case 0x0c: /* syscall */
        return set(flow, 2, UNKNOWN);
    case 0x0d: /* break */
        return UNSPOOL_TRAPS;
    case 0x20 ... 0x23: /* add, addu, sub, subu */
        return set(flow, RD(bits), narrowed(sum));
    case 0x2c ... 0x2f: /* dadd, daddu, dsub, dsubu */
        return set(flow, RD(bits), sum);
    case 0x25: /* or, as move */
        return set(flow, RD(bits), RS(bits) == 0 || RT(bits) == 0 ? sum : UNKNOWN);
    case 0x34: /* teq, as __builtin_trap() */
        return RS(bits) == RT(bits) ? UNSPOOL_TRAPS : UNSPOOL_GOES_ON;
    case 0x30 ... 0x33: /* other traps */
    case 0x36:
    case 0x18 ... 0x1f: /* to hi and lo */
    case 0x11:
    case 0x13:
    case 0x0f: /* sync */
        return UNSPOOL_GOES_ON;
    default:
        return set(flow, RD(bits), UNKNOWN);
    }
}

static enum unspool_transfer extension(struct unspool_flow *flow, uint32_t bits)
{
    unsigned function = bits % 64;
    if (bits >> 26 == 0x1c) /* mul, clz and clo; the others leave rd at 0, or have a code there */
        return function == 2 || (function >= 0x20 && function < 0x3f) ? set(flow, RD(bits), UNKNOWN)
                                                                      : UNSPOOL_GOES_ON;
    if (function < 8 || function == 0x3b) /* ext, ins, rdhwr */
        return set(flow, RT(bits), UNKNOWN);
    if (function != 0x20 && function != 0x24) /* the DSP and EVA extensions use either */
        set(flow, RT(bits), UNKNOWN);
    return set(flow, RD(bits), UNKNOWN);
}

static enum unspool_transfer plain(struct unspool_flow *flow, uint32_t bits,
                                   struct unspool_decoded *decoded)
{
    unsigned opcode = bits >> 26;
    unspool_place base = get(flow, RS(bits));
    unspool_place sum = unspool_flow_offset(base, IMMEDIATE(bits));
    if (opcode == LOAD_WORD)
        return set(flow, RT(bits), unspool_flow_load(flow, sum, unspool_arch_column(RT(bits))));
    if (opcode == STORE_DOUBLE)
        unspool_note_float(decoded, RT(bits), sum);
    if (opcode == STORE_WORD)
        unspool_flow_store(flow, sum, unspool_arch_column(RT(bits)));

    switch (opcode) {
    case 0x00:
        return special(flow, bits);
    case 0x08: /* addi, addiu */
    case 0x09:
        return set(flow, RT(bits), narrowed(sum));
    case 0x18: /* daddi, daddiu */
    case 0x19:
        return set(flow, RT(bits), sum);
    case 0x0d: /* ori */
        return set(flow, RT(bits),
                   unspool_flow_is_number(base)
                       ? unspool_flow_number(unspool_place_offset(base) | (bits & 0xffff))
                       : UNKNOWN);
    case 0x0f: /* lui */
        return set(flow, RT(bits), unspool_flow_number(IMMEDIATE(bits) << 16));
    case 0x10 ... 0x12: /* coprocessors: mf, dmf, cf, mfh; di and ei */
        if (bits == ERET || bits == DERET)
            return UNSPOOL_UNDECODED;
        return RS(bits) < 4 || (opcode == 0x10 && RS(bits) == 11) ? set(flow, RT(bits), UNKNOWN)
                                                                  : UNSPOOL_GOES_ON;
    case 0x1c:
    case 0x1f:
        return extension(flow, bits);
    case 0x0a ... 0x0c: /* other immediates, loads, and conditional stores */
    case 0x0e:
    case 0x1a ... 0x1b:
    case 0x20 ... 0x27:
    case 0x30:
    case 0x34:
    case 0x37 ... 0x38:
    case 0x3c:
        return set(flow, RT(bits), UNKNOWN);
    case 0x02 ... 0x07: /* a branch in a delay slot, or MSA */
    case 0x14 ... 0x17:
    case 0x1d ... 0x1e:
        return UNSPOOL_UNDECODED;
    default:
        return UNSPOOL_GOES_ON;
    }
}

struct branch {
    enum unspool_transfer transfer; /* UNSPOOL_GOES_ON if the instruction is none */
    unspool_word target;
    bool is_conditional;
    bool is_likely; /* the delay slot runs only if the branch is taken */
    unsigned link;
};

static struct branch as_branch(struct unspool_flow *flow, uint32_t bits)
{
    unsigned opcode = bits >> 26;
    struct branch branch = {UNSPOOL_JUMPS, flow->pc + (IMMEDIATE(bits) << 2), true, false, 0};
    if (opcode == 0 && (bits & 0x3e) == 0x08) { /* jr, jalr */
        flow->value[UNSPOOL_PC] = get(flow, RS(bits));
        branch =
            (struct branch){RS(bits) == RA ? UNSPOOL_RETURNS : UNSPOOL_ESCAPES, .link = RD(bits)};
    } else if (opcode == 2 || opcode == 3 || opcode == 0x1d) { /* j, jal, jalx */
        branch.target = flow->pc >> 28 << 28 | (bits & 0x3ffffff) << 2 | (opcode == 0x1d);
        branch.is_conditional = false;
        branch.link = opcode == 2 ? 0 : RA;
    } else if (opcode == 1 && !(RT(bits) & 0x0c)) { /* bltz, bgez, and those that link */
        branch.is_conditional = RS(bits) != 0 || !(RT(bits) & 1);
        branch.is_likely = RT(bits) & 2;
        branch.link = RT(bits) & 0x10 ? RA : 0;
    } else if ((opcode & ~0x13U) == 4) { /* beq, bne, blez, bgtz */
        branch.is_conditional = opcode % 4 != 0 || RS(bits) != RT(bits);
        branch.is_likely = opcode & 0x10;
    } else if ((opcode == 0x11 || opcode == 0x12) && RS(bits) == 8) { /* bc1, bc2 */
        branch.is_likely = RT(bits) & 2;
    } else {
        branch.transfer = UNSPOOL_GOES_ON;
    }
    /* A call to the next instruction only reads pc. */
    if (branch.link != 0 && branch.target != flow->pc + 4)
        branch.transfer = UNSPOOL_CALLS;
    return branch;
}

enum unspool_transfer decode_instruction(struct unspool_flow *flow, struct unspool_decoded *decoded)
{
    if (flow->pc % 4 != 0 || !unspool_flow_can_read(flow, flow->pc, 4))
        return UNSPOOL_UNDECODED;
    uint32_t bits = unspool_load32(flow->pc);
    flow->pc += 4;
    *decoded = (struct unspool_decoded){.size = 4};
    struct branch branch = as_branch(flow, bits);
    if (branch.transfer == UNSPOOL_GOES_ON)
        return plain(flow, bits, decoded);

    if (!unspool_flow_can_read(flow, flow->pc, 4))
        return UNSPOOL_UNDECODED;
    uint32_t slot = unspool_load32(flow->pc);
    flow->pc += 4;
    *decoded = (struct unspool_decoded){.size = 8, .delay = 4};
    bool taken = !branch.is_conditional || unspool_flow_fork(flow);
    set(flow, branch.link, UNKNOWN);
    enum unspool_transfer transfer =
        taken || !branch.is_likely ? plain(flow, slot, decoded) : UNSPOOL_GOES_ON;
    if (!taken || transfer != UNSPOOL_GOES_ON)
        return transfer;
    if (branch.transfer == UNSPOOL_CALLS)
        decoded->callee = branch.target;
    else
        flow->pc = branch.target;
    return branch.transfer;
}
#endif
