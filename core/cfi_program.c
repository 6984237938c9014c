/* The DW_CFA_* instructions (DWARF 5, section 6.4.2), with the GNU extensions. */
#include "cfi.h"
#include "config.h"

enum opcode {
    CFA_NOP = 0x00,
    CFA_SET_LOC = 0x01,
    CFA_ADVANCE_LOC1 = 0x02,
    CFA_ADVANCE_LOC2 = 0x03,
    CFA_ADVANCE_LOC4 = 0x04,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_UNDEFINED = 0x07,
    CFA_SAME_VALUE = 0x08,
    CFA_REGISTER = 0x09,
    CFA_REMEMBER_STATE = 0x0a,
    CFA_RESTORE_STATE = 0x0b,
    CFA_DEF_CFA = 0x0c,
    CFA_DEF_CFA_REGISTER = 0x0d,
    CFA_DEF_CFA_OFFSET = 0x0e,
    CFA_DEF_CFA_EXPRESSION = 0x0f,
    CFA_EXPRESSION = 0x10,
    CFA_OFFSET_EXTENDED_SF = 0x11,
    CFA_DEF_CFA_SF = 0x12,
    CFA_DEF_CFA_OFFSET_SF = 0x13,
    CFA_VAL_OFFSET = 0x14,
    CFA_VAL_OFFSET_SF = 0x15,
    CFA_VAL_EXPRESSION = 0x16,
    CFA_WIDE_ADVANCE_LOC8 = 0x1d,
    CFA_NEGATE_RA_STATE = 0x2d,
    CFA_GNU_ARGS_SIZE = 0x2e,
    CFA_GNU_NEGATIVE_OFFSET_EXTENDED = 0x2f,
    /* These three carry an operand in their low six bits. */
    CFA_ADVANCE_LOC = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0
};

/* A row is the CFA's place followed by each column's. */
struct machine {
    struct unspool_cfi *cfi;
    struct unspool_rule *rule;
    struct unspool_bytes program;
    unspool_word location;
    const unspool_place *initial_row; /* NULL while the CIE's own program runs */
    unspool_place *saved_rows;
    uint16_t saved_count;
    uint16_t initial_columns; /* the others start as UNSPOOL_SAME */
    /* DW_CFA_def_cfa_register after an expression goes back to the offset from before it. */
    unspool_word offset_before_expression;
};

UNSPOOL_INLINE void save_row(unspool_place *row, const struct unspool_rule *rule, unsigned columns)
{
    row[0] = rule->cfa;
    for (unsigned column = 0; column < columns; column++)
        row[1 + column] = rule->place[column];
}

UNSPOOL_INLINE void load_row(const unspool_place *row, struct unspool_rule *rule, unsigned columns)
{
    rule->cfa = row[0];
    for (unsigned column = 0; column < columns; column++)
        rule->place[column] = row[1 + column];
}

static void restore_column(struct machine *machine, unsigned column)
{
    if (column < machine->rule->columns)
        machine->rule->place[column] = machine->initial_row && column < machine->initial_columns
                                           ? machine->initial_row[1 + column]
                                           : UNSPOOL_SAME;
}

UNSPOOL_INLINE unspool_word read_unsigned(struct machine *machine)
{
    return unspool_read_leb(&machine->program, false);
}

UNSPOOL_INLINE unspool_word read_factored(struct machine *machine, bool is_signed)
{
    return unspool_read_leb(&machine->program, is_signed) * machine->cfi->cie.data_alignment;
}

UNSPOOL_INLINE unsigned read_column(struct machine *machine)
{
    return unspool_arch_column(read_unsigned(machine));
}

static unspool_place checked_place(struct machine *machine, unsigned base, unspool_word offset)
{
    if (!unspool_offset_fits(offset))
        unspool_bytes_fail(&machine->program);
    return unspool_value_place(base, offset);
}

UNSPOOL_INLINE unspool_place read_expression(struct machine *machine, unsigned load)
{
    unspool_word offset = machine->program.at - machine->rule->origin;
    unspool_skip(&machine->program, read_unsigned(machine));
    return checked_place(machine, UNSPOOL_FROM_EXPRESSION | load, offset);
}

static void set_column(struct machine *machine, unsigned opcode)
{
    unsigned column =
        opcode >= CFA_OFFSET ? unspool_arch_column(opcode - CFA_OFFSET) : read_column(machine);
    opcode = opcode >= CFA_OFFSET ? CFA_OFFSET_EXTENDED : opcode;
    unsigned saved = UNSPOOL_FROM_CFA | UNSPOOL_PLACE_LOAD;
    unspool_place place;
    switch (opcode) {
    case CFA_OFFSET_EXTENDED:
    case CFA_OFFSET_EXTENDED_SF:
        place =
            checked_place(machine, saved, read_factored(machine, opcode != CFA_OFFSET_EXTENDED));
        break;
    case CFA_GNU_NEGATIVE_OFFSET_EXTENDED:
        place = checked_place(machine, saved, -read_factored(machine, false));
        break;
    case CFA_VAL_OFFSET:
    case CFA_VAL_OFFSET_SF:
        place = checked_place(machine, UNSPOOL_FROM_CFA,
                              read_factored(machine, opcode != CFA_VAL_OFFSET));
        break;
    case CFA_REGISTER:
        place = unspool_column_place(read_column(machine), 0);
        break;
    case CFA_EXPRESSION:
        place = read_expression(machine, UNSPOOL_PLACE_LOAD);
        break;
    case CFA_VAL_EXPRESSION:
        place = read_expression(machine, 0);
        break;
    case CFA_UNDEFINED:
        place = UNSPOOL_UNDEFINED;
        break;
    case CFA_SAME_VALUE:
        place = UNSPOOL_SAME;
        break;
    case CFA_RESTORE_EXTENDED:
        restore_column(machine, column);
        return;
    default:
        unspool_bytes_fail(&machine->program);
        return;
    }
    if (column < machine->rule->columns)
        machine->rule->place[column] = place;
    else if (UNSPOOL_FLOATS && column >= UNSPOOL_COLUMNS && column < UNSPOOL_RESTORED_COLUMNS)
        machine->cfi->skipped_floats = true;
}

static void set_cfa(struct machine *machine, unsigned opcode)
{
    struct unspool_rule *rule = machine->rule;
    unsigned base = unspool_place_base(rule->cfa);
    unspool_word offset = base == UNSPOOL_FROM_EXPRESSION ? machine->offset_before_expression
                                                          : unspool_place_offset(rule->cfa);
    if (opcode == CFA_DEF_CFA || opcode == CFA_DEF_CFA_SF || opcode == CFA_DEF_CFA_REGISTER)
        base = UNSPOOL_FROM_COLUMN + read_column(machine);
    if (opcode == CFA_DEF_CFA || opcode == CFA_DEF_CFA_OFFSET)
        offset = read_unsigned(machine);
    else if (opcode == CFA_DEF_CFA_SF || opcode == CFA_DEF_CFA_OFFSET_SF)
        offset = read_factored(machine, true);

    machine->offset_before_expression = offset;
    if (opcode == CFA_DEF_CFA_EXPRESSION)
        rule->cfa = read_expression(machine, 0);
    else if (base != UNSPOOL_FROM_EXPRESSION)
        rule->cfa = checked_place(machine, base, offset);
}

static void advance(struct machine *machine, unsigned size)
{
    machine->location +=
        unspool_read_fixed(&machine->program, size, false) * machine->cfi->cie.code_alignment;
}

UNSPOOL_NOINLINE static enum unspool_stop run_rare_instruction(struct machine *machine,
                                                               unsigned opcode)
{
    struct unspool_rule *rule = machine->rule;
    size_t row_size = 1U + rule->columns;
    switch (opcode) {
    case CFA_NEGATE_RA_STATE: /* a signature is stripped whether it is there or not */
        break;
    case CFA_GNU_ARGS_SIZE:
        machine->cfi->arguments = read_unsigned(machine);
        break;
    case CFA_SET_LOC:
        machine->location = unspool_arch_code_address(
            unspool_read_pointer(machine->cfi, &machine->program,
                                 machine->cfi->cie.pointer_encoding, machine->rule->code_start));
        break;
    case CFA_ADVANCE_LOC1:
    case CFA_ADVANCE_LOC2:
    case CFA_ADVANCE_LOC4:
        advance(machine, 1U << (opcode - CFA_ADVANCE_LOC1));
        break;
    case CFA_WIDE_ADVANCE_LOC8:
        advance(machine, 8);
        break;
    case CFA_REMEMBER_STATE:
        if (machine->saved_count == UNSPOOL_CFI_STATES)
            return UNSPOOL_POOL_FULL;
        save_row(machine->saved_rows + row_size * machine->saved_count++, rule, rule->columns);
        break;
    case CFA_RESTORE_STATE:
        if (machine->saved_count == 0)
            return UNSPOOL_BAD_TABLE;
        load_row(machine->saved_rows + row_size * --machine->saved_count, rule, rule->columns);
        break;
    case CFA_DEF_CFA:
    case CFA_DEF_CFA_SF:
    case CFA_DEF_CFA_REGISTER:
    case CFA_DEF_CFA_OFFSET:
    case CFA_DEF_CFA_OFFSET_SF:
    case CFA_DEF_CFA_EXPRESSION:
        set_cfa(machine, opcode);
        break;
    default:
        if (opcode - CFA_ADVANCE_LOC < 0x40)
            machine->location += (opcode - CFA_ADVANCE_LOC) * machine->cfi->cie.code_alignment;
        else if (opcode >= CFA_RESTORE)
            restore_column(machine, unspool_arch_column(opcode - CFA_RESTORE));
        else
            set_column(machine, opcode);
    }
    return UNSPOOL_OK;
}

/* Runs until the location passes `address`. A few instructions make up nearly all of a program;
 * they run here, with the machine's state in registers. */
UNSPOOL_INLINE enum unspool_stop run(struct machine *machine, struct unspool_bytes program,
                                     unspool_word address, unsigned columns)
{
    struct unspool_rule *rule = machine->rule;
    unspool_word code_alignment = machine->cfi->cie.code_alignment;
    unspool_word location = rule->code_start;

    while (UNSPOOL_LIKELY(program.at < program.end)) {
        unsigned opcode = unspool_load8(program.at++);
        if (opcode - CFA_ADVANCE_LOC < 0x40) {
            location += (opcode - CFA_ADVANCE_LOC) * code_alignment;
            if (location > address)
                break;
            if (UNSPOOL_UNLIKELY(program.at == program.end))
                break;
            opcode = unspool_load8(program.at++); /* seldom another advance */
        }
        if (opcode == CFA_DEF_CFA_OFFSET && (uint8_t)rule->cfa != UNSPOOL_FROM_EXPRESSION) {
            unspool_word offset = unspool_read_uleb(&program);
            if (UNSPOOL_UNLIKELY(offset >= UNSPOOL_PLACE_LIMIT))
                return UNSPOOL_BAD_TABLE;
            rule->cfa = unspool_value_place((uint8_t)rule->cfa, offset);
            if (UNSPOOL_UNLIKELY(program.at >= program.end))
                break;
            opcode = unspool_load8(program.at); /* after a push, where the register went */
            if (opcode - CFA_OFFSET >= 0x20)
                continue;
            program.at++;
        }
        if (opcode - CFA_OFFSET < 0x20) {
            unspool_word factored = unspool_read_uleb(&program);
            unsigned column = unspool_arch_column(opcode - CFA_OFFSET);
            if (column >= columns)
                continue;
            unspool_word offset = factored * machine->cfi->cie.data_alignment;
            if (UNSPOOL_UNLIKELY(!unspool_offset_fits(offset)))
                return UNSPOOL_BAD_TABLE;
            rule->place[column] = unspool_memory_place(UNSPOOL_FROM_CFA, offset);
        } else if (opcode != CFA_NOP) {
            machine->program = program;
            machine->location = location;
            enum unspool_stop stop = run_rare_instruction(machine, opcode);
            if (stop != UNSPOOL_OK)
                return stop;
            program.at = machine->program.at;
            location = machine->location;
            if (location > address)
                break;
        }
    }
    machine->location = location;
    return unspool_bytes_failed(&program) ? UNSPOOL_BAD_TABLE : UNSPOOL_OK;
}

/* Whether the CIE's program, which has just run, set no column beyond the short ones. */
UNSPOOL_INLINE bool is_whole_when_short(const struct unspool_cfi *cfi,
                                        const struct unspool_rule *rule)
{
    unspool_place others = UNSPOOL_SAME;
    for (unsigned column = UNSPOOL_SHORT_COLUMNS; column < rule->columns; column++)
        others |= rule->place[column];
    return others == UNSPOOL_SAME && !cfi->skipped_floats && !cfi->cie.is_signal_frame;
}

/* `initial_row` is NULL for a short rule, which has the one in `cfi`. */
UNSPOOL_INLINE enum unspool_stop find_row(struct unspool_cfi *cfi, const struct unspool_fde *fde,
                                          unspool_word address, struct unspool_rule *rule,
                                          unspool_word *row_end, unspool_place *initial_row,
                                          unspool_place *saved_rows, unsigned columns)
{
    struct machine machine;
    machine.cfi = cfi;
    machine.rule = rule;
    machine.saved_rows = saved_rows;
    machine.offset_before_expression = 0;
    rule->origin = cfi->cie.address;
    rule->code_start = fde->start;

    /* The CIE's program, unless its row is known, and then the FDE's: one loop, so that run() is
     * compiled once and takes no stack of its own. */
    bool is_short = !initial_row;
    bool in_fde = is_short ? cfi->has_short_row : cfi->short_row_is_whole;
    if (!is_short || UNSPOOL_UNLIKELY(!in_fde))
        unspool_rule_clear(rule);
    if (UNSPOOL_LIKELY(in_fde))
        load_row(cfi->short_row, rule, UNSPOOL_SHORT_COLUMNS);
    for (;; in_fde = true) {
        bool starts_short = is_short || cfi->short_row_is_whole;
        machine.initial_row = !in_fde ? NULL : starts_short ? cfi->short_row : initial_row;
        machine.initial_columns = (uint16_t)(starts_short ? UNSPOOL_SHORT_COLUMNS : columns);
        machine.saved_count = 0;
        enum unspool_stop stop = run(&machine, in_fde ? fde->program : cfi->cie.program,
                                     in_fde ? address : UNSPOOL_WORD_MAX, columns);
        if (UNSPOOL_UNLIKELY(stop != UNSPOOL_OK))
            return stop;
        if (UNSPOOL_LIKELY(machine.initial_row))
            break;
        save_row(cfi->short_row, rule, UNSPOOL_SHORT_COLUMNS);
        cfi->has_short_row = true;
        if (!is_short && !(cfi->short_row_is_whole = is_whole_when_short(cfi, rule)))
            save_row(initial_row, rule, columns);
    }
    if (row_end)
        *row_end = machine.location > address ? machine.location : fde->start + fde->size;

    unsigned returns_in = cfi->cie.return_column;
    if (returns_in != UNSPOOL_PC) {
        unspool_place place = returns_in < columns ? rule->place[returns_in] : UNSPOOL_SAME;
        rule->place[UNSPOOL_PC] =
            place == UNSPOOL_SAME ? unspool_column_place(returns_in, 0) : place;
    }
    rule->interrupts = cfi->cie.is_signal_frame;
    return UNSPOOL_OK;
}

/* `pool` holds the initial row and the saved ones. */
#define POOL_SIZE(columns) ((1 + UNSPOOL_CFI_STATES) * (1 + (columns)))

UNSPOOL_NOINLINE __attribute__((nonnull(6))) static enum unspool_stop
find_long_row(struct unspool_cfi *cfi, const struct unspool_fde *fde, unspool_word address,
              struct unspool_rule *rule, unspool_word *row_end, unspool_place *pool)
{
    return find_row(cfi, fde, address, rule, row_end, pool, pool + 1 + rule->columns,
                    rule->columns);
}

enum unspool_stop unspool_cfi_cursor_rule(struct unspool_cfi *cfi, const struct unspool_fde *fde,
                                          unspool_word address, struct unspool_rule *rule,
                                          unspool_word *row_end)
{
    unspool_place pool[POOL_SIZE(UNSPOOL_RESTORED_COLUMNS)];
    cfi->arguments = 0;
    cfi->skipped_floats = false;
    return find_long_row(cfi, fde, address, rule, row_end, pool);
}

enum unspool_stop unspool_cfi_rule(struct unspool_cfi *cfi, const struct unspool_fde *fde,
                                   unspool_word address, struct unspool_rule *rule,
                                   unspool_word *row_end)
{
    unspool_place pool[POOL_SIZE(UNSPOOL_COLUMNS)];
    cfi->skipped_floats = false;
    return find_long_row(cfi, fde, address, rule, row_end, pool);
}

enum unspool_stop unspool_cfi_short_rule(struct unspool_cfi *cfi, const struct unspool_fde *fde,
                                         unspool_word address, struct unspool_rule *rule)
{
    unspool_place saved_rows[UNSPOOL_CFI_STATES * (1 + UNSPOOL_SHORT_COLUMNS)];
    return find_row(cfi, fde, address, rule, NULL, NULL, saved_rows, UNSPOOL_SHORT_COLUMNS);
}
