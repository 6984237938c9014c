/* The DWARF expressions that call frame information may hold (DWARF 5, sections 2.5 and 6.4.2). */
#include "cfi.h"
#include "config.h"
#include "ram.h"

enum opcode {
    OP_ADDR = 0x03,
    OP_DEREF = 0x06,
    OP_CONST1U = 0x08, /* then 1s, 2u, 2s, 4u, 4s, 8u, 8s */
    OP_CONST8S = 0x0f,
    OP_CONSTU = 0x10,
    OP_CONSTS = 0x11,
    OP_DUP = 0x12,
    OP_DROP = 0x13,
    OP_OVER = 0x14,
    OP_PICK = 0x15,
    OP_SWAP = 0x16,
    OP_ROT = 0x17,
    OP_ABS = 0x19,
    OP_AND = 0x1a,
    OP_DIV = 0x1b,
    OP_MINUS = 0x1c,
    OP_MOD = 0x1d,
    OP_MUL = 0x1e,
    OP_NEG = 0x1f,
    OP_NOT = 0x20,
    OP_OR = 0x21,
    OP_PLUS = 0x22,
    OP_PLUS_UCONST = 0x23,
    OP_SHL = 0x24,
    OP_SHR = 0x25,
    OP_SHRA = 0x26,
    OP_XOR = 0x27,
    OP_BRA = 0x28,
    OP_EQ = 0x29,
    OP_GE = 0x2a,
    OP_GT = 0x2b,
    OP_LE = 0x2c,
    OP_LT = 0x2d,
    OP_NE = 0x2e,
    OP_SKIP = 0x2f,
    OP_LIT0 = 0x30,
    OP_REG0 = 0x50,
    OP_BREG0 = 0x70,
    OP_REGX = 0x90,
    OP_BREGX = 0x92,
    OP_DEREF_SIZE = 0x94,
    OP_NOP = 0x96
};

enum {
    MAX_OPERATIONS = 1024, /* expressions can branch backwards */
    MAX_LENGTH_BYTES = 10
};

struct machine {
    struct unspool_bytes program;
    unspool_word start;
    const struct unspool_frame *frame;
    enum unspool_stop stop;
    unsigned depth;
    unspool_word stack[UNSPOOL_EXPRESSION_DEPTH];
};

static unspool_word fail(struct machine *machine, enum unspool_stop stop)
{
    if (machine->stop == UNSPOOL_OK)
        machine->stop = stop;
    return 0;
}

static void push(struct machine *machine, unspool_word value)
{
    if (machine->depth == UNSPOOL_EXPRESSION_DEPTH)
        fail(machine, UNSPOOL_POOL_FULL);
    else
        machine->stack[machine->depth++] = value;
}

static unspool_word peek(struct machine *machine, unsigned below_top)
{
    if (below_top >= machine->depth)
        return fail(machine, UNSPOOL_BAD_TABLE);
    return machine->stack[machine->depth - 1 - below_top];
}

static unspool_word pop(struct machine *machine)
{
    unspool_word value = peek(machine, 0);
    machine->depth -= machine->depth > 0;
    return value;
}

static unspool_word register_value(struct machine *machine, unspool_word dwarf_register)
{
    unspool_word value = 0;
    fail(machine, unspool_frame_get(machine->frame, unspool_arch_column(dwarf_register), &value));
    return value;
}

static unspool_word dereference(struct machine *machine, unsigned size)
{
    unspool_word address = pop(machine);
    if (size == 0 || size > UNSPOOL_WORD)
        return fail(machine, UNSPOOL_BAD_TABLE);
    if (unspool_ram_left(address) < size)
        return fail(machine, UNSPOOL_BAD_STACK);
    struct unspool_bytes memory = {address, address + size};
    return unspool_read_fixed(&memory, size, false);
}

static void branch(struct machine *machine, bool taken)
{
    unspool_word distance = unspool_read_fixed(&machine->program, 2, true);
    if (!taken || unspool_bytes_failed(&machine->program))
        return;
    machine->program.at += distance;
    if (machine->program.at < machine->start)
        fail(machine, UNSPOOL_BAD_TABLE);
}

static unspool_word magnitude(unspool_word value)
{
    return (unspool_signed)value < 0 ? -value : value;
}

static unspool_word combine(struct machine *machine, unsigned opcode)
{
    unspool_word right = pop(machine);
    unspool_word left = pop(machine);
    bool less = (unspool_signed)left < (unspool_signed)right;
    bool in_word = right < UNSPOOL_WORD_BITS;
    switch (opcode) {
    case OP_AND:
        return left & right;
    case OP_OR:
        return left | right;
    case OP_XOR:
        return left ^ right;
    case OP_PLUS:
        return left + right;
    case OP_MINUS:
        return left - right;
    case OP_MUL:
        return left * right;
    case OP_DIV:
        if (right == 0)
            break;
        /* By magnitudes: the most negative number divided by -1 traps on some processors. */
        return magnitude(left) / magnitude(right) *
               ((unspool_signed)(left ^ right) < 0 ? UNSPOOL_WORD_MAX : 1);
    case OP_MOD:
        if (right == 0)
            break;
        return left % right;
    case OP_SHL:
        return in_word ? left << right : 0;
    case OP_SHR:
        return in_word ? left >> right : 0;
    case OP_SHRA:
        return (unspool_word)((unspool_signed)left >> (in_word ? right : UNSPOOL_WORD_BITS - 1));
    case OP_EQ:
        return left == right;
    case OP_NE:
        return left != right;
    case OP_LT:
        return less;
    case OP_GE:
        return !less;
    case OP_LE:
        return less || left == right;
    case OP_GT:
        return !less && left != right;
    default:
        break;
    }
    return fail(machine, UNSPOOL_BAD_TABLE);
}

/* The value that an operation pushes. */
static unspool_word compute(struct machine *machine, unsigned opcode)
{
    struct unspool_bytes *program = &machine->program;
    if (opcode >= OP_CONST1U && opcode <= OP_CONST8S)
        return unspool_read_fixed(program, 1U << (opcode - OP_CONST1U) / 2, opcode & 1);
    if (opcode >= OP_LIT0 && opcode < OP_REG0)
        return opcode - OP_LIT0;
    if (opcode >= OP_REG0 && opcode < OP_BREG0)
        return register_value(machine, opcode - OP_REG0);
    if ((opcode >= OP_BREG0 && opcode < OP_REGX) || opcode == OP_BREGX) {
        unspool_word base = register_value(
            machine, opcode == OP_BREGX ? unspool_read_leb(program, false) : opcode - OP_BREG0);
        return base + unspool_read_leb(program, true);
    }
    switch (opcode) {
    case OP_ADDR:
        return unspool_read_fixed(program, UNSPOOL_WORD, false);
    case OP_CONSTU:
    case OP_CONSTS:
        return unspool_read_leb(program, opcode == OP_CONSTS);
    case OP_REGX:
        return register_value(machine, unspool_read_leb(program, false));
    case OP_DEREF:
        return dereference(machine, UNSPOOL_WORD);
    case OP_DEREF_SIZE:
        return dereference(machine, unspool_read8(program));
    case OP_DUP:
        return peek(machine, 0);
    case OP_OVER:
        return peek(machine, 1);
    case OP_PICK:
        return peek(machine, unspool_read8(program));
    case OP_ABS:
        return magnitude(pop(machine));
    case OP_NEG:
        return -pop(machine);
    case OP_NOT:
        return ~pop(machine);
    case OP_PLUS_UCONST:
        return pop(machine) + unspool_read_leb(program, false);
    default:
        return combine(machine, opcode);
    }
}

/* Moves the top value below the `count` values under it. */
static void sink(struct machine *machine, unsigned count)
{
    peek(machine, count);
    if (machine->stop != UNSPOOL_OK)
        return;
    for (unspool_word *at = &machine->stack[machine->depth - 1]; count > 0; count--, at--) {
        unspool_word upper = at[0];
        at[0] = at[-1];
        at[-1] = upper;
    }
}

static void execute(struct machine *machine, unsigned opcode)
{
    if (opcode == OP_DROP)
        pop(machine);
    else if (opcode == OP_SWAP || opcode == OP_ROT)
        sink(machine, opcode == OP_SWAP ? 1 : 2);
    else if (opcode == OP_SKIP || opcode == OP_BRA)
        branch(machine, opcode == OP_SKIP || pop(machine) != 0);
    else if (opcode != OP_NOP)
        push(machine, compute(machine, opcode));
}

enum unspool_stop unspool_cfi_evaluate(unspool_word address, const struct unspool_frame *frame,
                                       const unspool_word *cfa, unspool_word *result)
{
    struct machine machine;
    /* The instruction that holds the expression has checked its length against the record. */
    machine.program = (struct unspool_bytes){address, address + MAX_LENGTH_BYTES};
    unspool_word length = unspool_read_leb(&machine.program, false);
    if (unspool_bytes_failed(&machine.program))
        return UNSPOOL_BAD_TABLE;
    machine.start = machine.program.at;
    machine.program.end = machine.start + length;
    machine.frame = frame;
    machine.stop = UNSPOOL_OK;
    machine.depth = 0;
    if (cfa)
        push(&machine, *cfa);

    for (unsigned left = MAX_OPERATIONS;
         left > 0 && machine.stop == UNSPOOL_OK && machine.program.at < machine.program.end; left--)
        execute(&machine, unspool_read8(&machine.program));
    if (machine.program.at != machine.program.end)
        fail(&machine, UNSPOOL_BAD_TABLE);
    *result = pop(&machine);
    return machine.stop;
}
