/* Turns an entry's unwinding instructions into a rule. */
#include "../../core/arch.h"

#if UNSPOOL_ARM32
#include "ehabi_decode.h"

const uint8_t unspool_ehabi_nibble_bytes[16] = {0, 4, 4, 8,  4, 8,  8,  12,
                                                4, 8, 8, 12, 8, 12, 12, 16};

unspool_word unspool_ehabi_coprocessor_bytes(unsigned opcode, unsigned operand)
{
    if (opcode == 0xb3)
        return 8 * (operand % 16 + 1) + 4; /* VFP, by FSTMFDX */
    if (opcode >= 0xb8 && opcode <= 0xbf)
        return 8 * (opcode % 8 + 1) + 4;
    if (opcode == 0xc6 || opcode == 0xc8 || opcode == 0xc9)
        return 8 * (operand % 16 + 1); /* Wireless MMX data, VFP by VPUSH */
    if (opcode == 0xc7)                /* Wireless MMX control: a word for each bit */
        return operand < 16 ? unspool_ehabi_nibble_bytes[operand] : 0;
    if ((opcode >= 0xc0 && opcode <= 0xc5) || (opcode >= 0xd0 && opcode <= 0xd7))
        return 8 * (opcode % 8 + 1);
    return opcode == 0xb4 ? 4 : 0; /* the return address's authentication code */
}

/* While decoding, the virtual sp is `rule->cfa + offset`, and popped places count from `rule->cfa`.
 */
UNSPOOL_INLINE unspool_word pop(struct unspool_rule *rule, unspool_word offset, unsigned mask)
{
    for (const uint8_t *column = unspool_arm_columns; mask != 0; mask >>= 1, column++) {
        if (mask & 1) {
            if (*column < rule->columns)
                rule->place[*column] = unspool_memory_place(UNSPOOL_FROM_CFA, offset);
            offset += 4;
        }
    }
    return offset;
}

/* Sets the virtual sp from a register, or from the slot that the register was popped from. */
static enum unspool_stop move_base(struct unspool_rule *rule, unsigned column)
{
    if (column >= rule->columns)
        return UNSPOOL_NEEDS_FULL_WALK;
    if (rule->cfa & UNSPOOL_PLACE_LOAD)
        return UNSPOOL_BAD_TABLE; /* a rule has one level of indirection */
    for (unsigned i = 0; i < rule->columns; i++) {
        if (unspool_is_saved_at_cfa(rule->place[i]))
            rule->place[i] += rule->cfa - UNSPOOL_FROM_CFA;
    }
    rule->cfa =
        rule->place[column] == UNSPOOL_SAME ? unspool_column_place(column, 0) : rule->place[column];
    rule->place[UNSPOOL_SP] = UNSPOOL_SAME;
    return UNSPOOL_OK;
}

/* Notes which of d8-d15 the instruction at `from` pops, for a rule that has columns for them. */
UNSPOOL_INLINE void pop_floats(struct unspool_rule *rule, unspool_word offset,
                               struct ehabi_reader from)
{
    unsigned opcode = ehabi_next_byte(&from);
    unsigned range = 0x80 | opcode % 8; /* the first register, and how many more */
    if (opcode == 0xb3 || opcode == 0xc9)
        range = ehabi_next_byte(&from);
    else if (opcode / 8 != 0xb8 / 8 && opcode / 8 != 0xd0 / 8)
        return;
    for (unsigned i = 0; i <= range % 16; i++) {
        unsigned column = UNSPOOL_COLUMNS + range / 16 + i - 8;
        if (column >= UNSPOOL_COLUMNS && column < rule->columns)
            rule->place[column] = unspool_memory_place(UNSPOOL_FROM_CFA, offset + 8 * i);
    }
}

UNSPOOL_INLINE void finish(struct unspool_rule *rule, unspool_word offset)
{
    if (UNSPOOL_UNLIKELY(rule->cfa & UNSPOOL_PLACE_LOAD)) {
        rule->place[UNSPOOL_SP] = unspool_value_place(UNSPOOL_FROM_CFA, offset);
    } else {
        unspool_place shift = unspool_value_place(0, offset);
        rule->cfa += shift;
        for (unsigned column = 0; column < rule->columns; column++) {
            if (unspool_is_saved_at_cfa(rule->place[column]))
                rule->place[column] -= shift;
        }
    }
    /* Only an exception entry saves pc as well as lr. */
    unspool_place lr = rule->place[UNSPOOL_LR];
    if (rule->place[UNSPOOL_PC] != UNSPOOL_SAME)
        rule->interrupts = lr != UNSPOOL_SAME;
    else
        rule->place[UNSPOOL_PC] = lr != UNSPOOL_SAME ? lr : unspool_column_place(UNSPOOL_LR, 0);
}

enum unspool_stop unspool_ehabi_rule(unspool_word address, struct unspool_rule *rule)
{
    struct ehabi_reader from = {0};
    enum unspool_stop stop = ehabi_open(address, &from);
    unspool_word offset = 0;
    unspool_rule_clear(rule);
    rule->cfa = unspool_column_place(UNSPOOL_SP, 0);

    while (stop == UNSPOOL_OK) {
        unspool_word operand = 0;
        unspool_word bytes;
        struct ehabi_reader instruction = from;
        enum ehabi_action action = ehabi_decode(&from, &operand, &bytes);
        if (action == EHABI_DONE) {
            finish(rule, offset);
            break;
        }
        if (action > EHABI_DONE)
            return action == EHABI_REFUSE ? UNSPOOL_NO_UNWIND_INFO : UNSPOOL_BAD_TABLE;
        if (UNSPOOL_FLOATS && action == EHABI_ADD)
            pop_floats(rule, offset, instruction);
        if (action != EHABI_SET)
            offset = action == EHABI_POP ? pop(rule, offset, operand) : offset + operand;
        if (!unspool_offset_fits(2 * offset))
            return UNSPOOL_BAD_TABLE;
        if (action == EHABI_SET || (action == EHABI_POP && (operand >> UNSPOOL_ARM_SP & 1))) {
            stop = move_base(rule, action == EHABI_SET ? unspool_arch_column(operand) : UNSPOOL_SP);
            offset = 0;
        }
    }
    return stop;
}
#endif
