/* Recognises x86_64 calls, from their end. */
#include "../../core/ram.h"
#include "../../core/reader.h"

#if UNSPOOL_X86_64
enum {
    DIRECT_CALL = 0xe8,
    DIRECT_CALL_SIZE = 5,
    RETURN = 0xc3,
    INDIRECT = 0xff, /* the middle field of the ModRM byte says what it does: */
    INDIRECT_CALL = 2,
    INDIRECT_JUMP = 4,
    LONGEST_INDIRECT = 7,
    MODE_REGISTER = 3,
    RSP = 4, /* in ModRM, "a SIB byte follows"; as an index, "none" */
    RBP = 5, /* as a base in mode 0, "none" */
    REX = 0x40,
    REX_B = 1,
    REX_X = 2,
    TAIL_CALL_REACH = 128 /* bytes from a function's start */
};

/* The operand of an indirect call or jump, in the fields of ModRM and SIB. */
struct operand {
    unsigned mode, base, index, scale;
    bool has_sib;
    unsigned displacement_size;
    unspool_word end;
};

/* Reads nothing from `limit` on. */
UNSPOOL_INLINE bool decode_branch(unspool_word at, unspool_word limit, unsigned kind,
                                  struct operand *to)
{
    if (limit - at < 2 || unspool_load8(at) != INDIRECT)
        return false;
    unsigned modrm = unspool_load8(at + 1);
    to->mode = modrm >> 6;
    to->has_sib = to->mode != MODE_REGISTER && (modrm & 7) == RSP;
    if ((modrm >> 3 & 7) != kind || (to->has_sib && limit - at < 3))
        return false;

    unsigned sib = to->has_sib ? unspool_load8(at + 2) : RSP << 3 | (modrm & 7);
    to->base = sib & 7;
    to->index = sib >> 3 & 7;
    to->scale = sib >> 6;
    bool is_long = to->mode == 2 || (to->mode == 0 && to->base == RBP);
    to->displacement_size = is_long ? 4 : to->mode == 1;
    to->end = at + 2 + to->has_sib + to->displacement_size;
    return to->end <= limit;
}

UNSPOOL_INLINE bool follows_direct_call(unspool_word pc, unspool_word floor)
{
    return pc - floor >= DIRECT_CALL_SIZE && unspool_load8(pc - DIRECT_CALL_SIZE) == DIRECT_CALL;
}

bool unspool_arch_follows_call(unspool_word pc, unspool_word floor)
{
    if (UNSPOOL_LIKELY(follows_direct_call(pc, floor)))
        return true;
    struct operand operand;
    for (unsigned size = 2; size <= LONGEST_INDIRECT && size <= pc - floor; size++) {
        if (decode_branch(pc - size, pc, INDIRECT_CALL, &operand) && operand.end == pc)
            return true;
    }
    return false;
}

/* Adds the register that instructions call `number`, as it was when rsp was `sp`. */
static bool add_register(const struct unspool_frame *frame, unspool_word sp, unsigned number,
                         unsigned scale, unspool_word *sum)
{
    static const uint8_t dwarf_numbers[] = {0, 2, 1, 3, 7, 6, 4, 5};
    unsigned column = unspool_arch_column(number < 8 ? dwarf_numbers[number] : number);
    unspool_word value = sp;
    if (column != UNSPOOL_SP && unspool_frame_get(frame, column, &value) != UNSPOOL_OK)
        return false;
    *sum += value << scale;
    return true;
}

static unspool_word load_signed(unspool_word address, unsigned size)
{
    return size == 4   ? (unspool_word)(int32_t)unspool_load_unaligned(address, 4)
           : size == 1 ? (unspool_word)(int8_t)unspool_load8(address)
                       : 0;
}

static bool leads_to_pc(const struct unspool_frame *frame, unspool_word sp,
                        const struct operand *operand, unsigned rex)
{
    unsigned size = operand->displacement_size;
    unspool_word value = load_signed(operand->end - size, size);
    unsigned index = operand->index + (rex & REX_X ? 8 : 0);
    if (operand->has_sib && index != RSP && !add_register(frame, sp, index, operand->scale, &value))
        return false;
    if (operand->mode == 0 && operand->base == RBP)
        value += operand->has_sib ? 0 : operand->end;
    else if (!add_register(frame, sp, operand->base + (rex & REX_B ? 8 : 0), 0, &value))
        return false;

    if (operand->mode == MODE_REGISTER)
        return value == frame->reg[UNSPOOL_PC];
    if (unspool_stack_holds(value, UNSPOOL_WORD))
        return unspool_load_word(value) == frame->reg[UNSPOOL_PC];
    /* The pointer cannot be read. But the ABI aligns rsp to 16 before a call and after a return. */
    return frame->reg[UNSPOOL_SP] % 16 == UNSPOOL_WORD;
}

/* Code is readable in [floor, limit). What looks like a prefix may end the instruction before. */
static bool branches_to_pc(const struct unspool_frame *frame, unspool_word floor, unspool_word at,
                           unspool_word limit, unsigned kind)
{
    struct operand operand;
    if (!decode_branch(at, limit, kind, &operand) ||
        (kind == INDIRECT_CALL && operand.end != limit))
        return false;
    unspool_word sp = frame->reg[UNSPOOL_SP] + (kind == INDIRECT_CALL ? UNSPOOL_WORD : 0);
    unsigned before = at > floor ? unspool_load8(at - 1) : 0;
    return leads_to_pc(frame, sp, &operand, 0) ||
           ((before & 0xf0) == REX && leads_to_pc(frame, sp, &operand, before));
}

/* A `ret` to a damaged address also lands outside the code, with anything on top of the stack. So
 * the branch has to be found: the call itself, or a tail call early in the function called. */
bool unspool_arch_was_called(const struct unspool_frame *frame, unspool_word return_address,
                             const struct unspool_reader *reader)
{
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    if (reader->find(return_address, false, rule) != UNSPOOL_OK)
        return false;
    unspool_word floor = rule->code_start;
    for (unsigned size = 2; size <= LONGEST_INDIRECT && size <= return_address - floor; size++) {
        if (branches_to_pc(frame, floor, return_address - size, return_address, INDIRECT_CALL))
            return true;
    }
    if (!follows_direct_call(return_address, floor))
        return false;

    unspool_word callee = return_address + load_signed(return_address - 4, 4);
    unspool_word end = callee;
    while (end - callee < TAIL_CALL_REACH && reader->find(end, true, rule) == UNSPOOL_OK)
        end++;
    for (unspool_word at = callee; at != end && unspool_load8(at) != RETURN; at++) {
        if (branches_to_pc(frame, callee, at, end, INDIRECT_JUMP))
            return true;
    }
    return false;
}
#endif
