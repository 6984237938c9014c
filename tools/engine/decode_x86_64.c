/* What each x86_64 instruction does to the general registers, by way of Capstone. */
#include "decoder.h"

#if UNSPOOL_X86_64
#include <capstone/capstone.h>

#include "../../core/memory.h"
#include "../fail.h"

#define UNKNOWN UNSPOOL_FLOW_UNKNOWN
#define NONE UNSPOOL_NO_COLUMN

enum {
    LONGEST_INSTRUCTION = 15,
    REMEMBERED = 1 << 13
};

enum action {
    ONLY_CLOBBER,
    SET,      /* first = second + number; or the number alone */
    ADD,      /* first += second */
    SUBTRACT, /* first -= second */
    LOAD,     /* first = [second + number] */
    STORE,    /* [second + number] = first */
    PUSH,
    POP,
    LEAVE,
    BRANCH
};

/* The little that matters of Capstone's result, which is slow to get and needed several times. */
struct effect {
    unspool_word address;
    unspool_word number; /* or the target */
    uint32_t clobbered;  /* columns */
    uint8_t size, action, transfer;
    uint8_t first, second;
};

/* By DWARF number. */
static const x86_reg names[16][5] = {
#define LEGACY(x)                                                                                  \
    {                                                                                              \
        X86_REG_R##x##X, X86_REG_E##x##X, X86_REG_##x##X, X86_REG_##x##L, X86_REG_##x##H           \
    }
#define POINTER(x)                                                                                 \
    {                                                                                              \
        X86_REG_R##x, X86_REG_E##x, X86_REG_##x, X86_REG_##x##L                                    \
    }
#define NUMBERED(n)                                                                                \
    {                                                                                              \
        X86_REG_R##n, X86_REG_R##n##D, X86_REG_R##n##W, X86_REG_R##n##B                            \
    }
    LEGACY(A),    LEGACY(D),    LEGACY(C),    LEGACY(B),   POINTER(SI),  POINTER(DI),
    POINTER(BP),  POINTER(SP),  NUMBERED(8),  NUMBERED(9), NUMBERED(10), NUMBERED(11),
    NUMBERED(12), NUMBERED(13), NUMBERED(14), NUMBERED(15)};

static csh capstone;
static cs_insn *instruction;
static uint8_t columns[X86_REG_ENDING];

static void open_capstone(void)
{
    if (cs_open(CS_ARCH_X86, CS_MODE_64, &capstone) != CS_ERR_OK)
        fail("this Capstone library cannot decode x86_64");
    cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);
    instruction = cs_malloc(capstone);
    memset(columns, NONE, sizeof columns);
    for (unsigned number = 0; number < G_N_ELEMENTS(names); number++) {
        for (unsigned part = 0; part < G_N_ELEMENTS(names[0]) && names[number][part]; part++)
            columns[names[number][part]] = (uint8_t)unspool_arch_column(number);
    }
}

static uint8_t whole_register(const cs_x86_op *operand)
{
    return operand->type == X86_OP_REG && operand->size == 8 ? columns[operand->reg] : NONE;
}

/* Whether it is a register plus a number; if so, they become `second` and `number`. */
static bool take_address(struct effect *effect, const cs_x86_op *operand)
{
    if (operand->type != X86_OP_MEM || operand->mem.segment || operand->mem.index ||
        columns[operand->mem.base] == NONE || instruction->detail->x86.addr_size != 8)
        return false;
    effect->second = columns[operand->mem.base];
    effect->number = (unspool_word)operand->mem.disp;
    return true;
}

static enum action move(struct effect *effect, const cs_x86_op *to, const cs_x86_op *from)
{
    if (to->type == X86_OP_REG && to->size >= 4 && from->type == X86_OP_IMM) {
        effect->first = columns[to->reg];
        effect->number = to->size == 4 ? (uint32_t)from->imm : (unspool_word)from->imm;
        return SET;
    }
    if (effect->first != NONE && effect->second != NONE)
        return SET;
    if (effect->first != NONE)
        return take_address(effect, from) ? LOAD : ONLY_CLOBBER;
    effect->first = effect->second;
    return to->size == 8 && take_address(effect, to) ? STORE : ONLY_CLOBBER;
}

static enum action add(struct effect *effect, const cs_x86_op *amount, bool subtracts)
{
    if (effect->first == NONE || amount->type == X86_OP_MEM)
        return ONLY_CLOBBER;
    if (amount->type == X86_OP_REG)
        return subtracts ? SUBTRACT : ADD;
    effect->second = effect->first;
    effect->number = subtracts ? -(unspool_word)amount->imm : (unspool_word)amount->imm;
    return SET;
}

static enum action classify(struct effect *effect)
{
    const cs_x86 *detail = &instruction->detail->x86;
    const cs_x86_op *operands = detail->operands;
    bool is_direct = detail->op_count == 1 && operands[0].type == X86_OP_IMM;
    effect->first = detail->op_count > 0 ? whole_register(&operands[0]) : NONE;
    effect->second = detail->op_count > 1 ? whole_register(&operands[1]) : NONE;
    effect->number = is_direct ? (unspool_word)operands[0].imm : 0;
    switch (instruction->id) {
    case X86_INS_MOV:
    case X86_INS_MOVABS:
        return move(effect, &operands[0], &operands[1]);
    case X86_INS_LEA:
        return effect->first != NONE && take_address(effect, &operands[1]) ? SET : ONLY_CLOBBER;
    case X86_INS_ADD:
    case X86_INS_SUB:
        return add(effect, &operands[1], instruction->id == X86_INS_SUB);
    case X86_INS_PUSH:
    case X86_INS_PUSHFQ:
        return PUSH;
    case X86_INS_POP:
    case X86_INS_POPFQ:
        return POP;
    case X86_INS_LEAVE:
        return LEAVE;
    case X86_INS_RET:
        effect->transfer = UNSPOOL_RETURNS;
        effect->first = UNSPOOL_PC;
        return POP;
    case X86_INS_CALL:
        effect->transfer = UNSPOOL_CALLS;
        return BRANCH;
    case X86_INS_JMP:
        effect->transfer = is_direct ? UNSPOOL_JUMPS : UNSPOOL_ESCAPES;
        return BRANCH;
    case X86_INS_UD2:
    case X86_INS_INT3:
        effect->transfer = UNSPOOL_TRAPS;
        return ONLY_CLOBBER;
    case X86_INS_IRETQ:
    case X86_INS_IRETD:
    case X86_INS_SYSRET:
    case X86_INS_SYSEXIT:
    case X86_INS_RETF:
    case X86_INS_RETFQ:
    case X86_INS_LJMP:
    case X86_INS_ENTER:
        effect->transfer = UNSPOOL_UNDECODED;
        return ONLY_CLOBBER;
    default:
        return cs_insn_group(capstone, instruction, CS_GRP_BRANCH_RELATIVE) ? BRANCH : ONLY_CLOBBER;
    }
}

static struct effect disassemble(const struct unspool_flow *flow)
{
    if (!instruction)
        open_capstone();
    struct effect effect = {.address = flow->pc, .transfer = UNSPOOL_GOES_ON};
    uint8_t bytes[LONGEST_INSTRUCTION];
    size_t size = MIN(sizeof bytes, flow->high - flow->pc);
    for (size_t i = 0; i < size; i++)
        bytes[i] = unspool_load8(flow->pc + i);
    const uint8_t *code = bytes;
    uint64_t address = flow->pc;
    if (!cs_disasm_iter(capstone, &code, &size, &address, instruction))
        return effect;
    effect.size = (uint8_t)instruction->size;
    effect.action = (uint8_t)classify(&effect);

    cs_regs read;
    cs_regs written;
    uint8_t read_count = 0;
    uint8_t written_count = 0;
    if (effect.action == ONLY_CLOBBER && instruction->id != X86_INS_TEST)
        cs_regs_access(capstone, instruction, read, &read_count, written, &written_count);
    for (unsigned i = 0; i < written_count; i++)
        effect.clobbered |= columns[written[i]] == NONE ? 0 : 1U << columns[written[i]];
    return effect;
}

static void pop(struct unspool_flow *flow, unsigned column)
{
    unspool_place sp = flow->value[UNSPOOL_SP];
    unspool_place value = unspool_flow_load(flow, sp, column);
    unspool_flow_set(flow, UNSPOOL_SP, unspool_flow_offset(sp, 8));
    unspool_flow_set(flow, column, value);
}

static enum unspool_transfer apply(struct unspool_flow *flow, const struct effect *effect)
{
    unspool_place first = unspool_flow_get(flow, effect->first);
    unspool_place second =
        effect->second == NONE ? UNSPOOL_FLOW_NUMBER : flow->value[effect->second];
    unspool_place sum = unspool_flow_offset(second, effect->number);
    unspool_place lower = unspool_flow_offset(flow->value[UNSPOOL_SP], -(unspool_word)8);
    switch ((enum action)effect->action) {
    case ONLY_CLOBBER:
        for (uint32_t left = effect->clobbered; left != 0; left &= left - 1)
            unspool_flow_set(flow, (unsigned)__builtin_ctz(left), UNKNOWN);
        break;
    case SET:
        unspool_flow_set(flow, effect->first, sum);
        break;
    case ADD:
    case SUBTRACT:
        unspool_flow_set(flow, effect->first,
                         unspool_flow_sum(first, second, effect->action == SUBTRACT));
        break;
    case LOAD:
        unspool_flow_set(flow, effect->first, unspool_flow_load(flow, sum, effect->first));
        break;
    case STORE:
        unspool_flow_store(flow, sum, effect->first);
        break;
    case PUSH:
        unspool_flow_store(flow, lower, effect->first);
        unspool_flow_set(flow, UNSPOOL_SP, lower);
        break;
    case LEAVE:
        unspool_flow_set(flow, UNSPOOL_SP, flow->value[UNSPOOL_FP]);
        pop(flow, UNSPOOL_FP);
        break;
    case POP:
        pop(flow, effect->first);
        break;
    case BRANCH:
        flow->value[UNSPOOL_PC] = first;
        if (effect->transfer == UNSPOOL_JUMPS ||
            (effect->transfer == UNSPOOL_GOES_ON && unspool_flow_fork(flow))) {
            flow->pc = effect->number;
            return UNSPOOL_JUMPS;
        }
        break;
    }
    return (enum unspool_transfer)effect->transfer;
}

enum unspool_transfer decode_instruction(struct unspool_flow *flow, struct unspool_decoded *decoded)
{
    static struct effect remembered[REMEMBERED];
    if (!unspool_flow_can_read(flow, flow->pc, 1))
        return UNSPOOL_UNDECODED;
    struct effect *effect = &remembered[flow->pc % REMEMBERED];
    if (effect->address != flow->pc || effect->size == 0)
        *effect = disassemble(flow);
    if (effect->size == 0)
        return UNSPOOL_UNDECODED;
    flow->pc += effect->size;
    *decoded = (struct unspool_decoded){
        .callee = effect->transfer == UNSPOOL_CALLS ? effect->number : 0, .size = effect->size};
    return apply(flow, effect);
}
#endif
