/* Decodes the frame unwinding instructions of the EHABI (section 10.3) to a rule. */
#include "../../core/arch.h"

#if UNSPOOL_ARM32
#include "ehabi.h"

enum {
    COMPACT_MODEL = 0x80,
    FINISH = 0xb0
};

/* Instructions are packed from the top byte of each word down. */
struct instructions {
    unspool_word next_word;
    uint32_t word;
    unsigned left; /* bytes */
};

UNSPOOL_INLINE unsigned next_byte(struct instructions *from)
{
    if (from->left == 0)
        return FINISH;
    if (from->left-- % 4 == 0) {
        from->word = unspool_load32(from->next_word);
        from->next_word += 4;
    }
    unsigned byte = from->word >> 24;
    from->word <<= 8;
    return byte;
}

UNSPOOL_INLINE enum unspool_stop open_instructions(unspool_word entry, struct instructions *from)
{
    unspool_word at = entry + 4;
    uint32_t word = unspool_load32(at);
    bool is_inline = word >> 31;
    if (!is_inline) {
        if (word == UNSPOOL_EXIDX_CANTUNWIND)
            return UNSPOOL_NO_UNWIND_INFO;
        at = unspool_prel31(at);
        if (at % 4 != 0)
            return UNSPOOL_BAD_TABLE;
        word = unspool_load32(at);
    }

    if (word >> 24 == COMPACT_MODEL) {
        *from = (struct instructions){at + 4, word << 8, 3};
    } else if (!(word >> 31)) {
        /* A personality routine's address. Those of GCC and clang, for every language, are followed
         * by a count of further words and then the same instructions. */
        word = unspool_load32(at + 4);
        *from = (struct instructions){at + 8, word << 8, 3 + 4 * (word >> 24)};
    } else {
        unsigned more = word >> 16 & 0xff;
        if (word >> 24 > COMPACT_MODEL + 2 || (is_inline && more != 0))
            return UNSPOOL_BAD_TABLE;
        *from = (struct instructions){at + 4, word << 16, 2 + 4 * more};
    }
    return UNSPOOL_OK;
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
UNSPOOL_NOINLINE static enum unspool_stop move_base(struct unspool_rule *rule, unsigned column)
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

/* The bytes taken by an instruction that pops only coprocessor registers; 0 for a spare one. */
static unspool_word coprocessor_bytes(unsigned opcode, unsigned operand)
{
    if (opcode == 0xb3)
        return 8 * (operand % 16 + 1) + 4; /* VFP, by FSTMFDX */
    if (opcode >= 0xb8 && opcode <= 0xbf)
        return 8 * (opcode % 8 + 1) + 4;
    if (opcode == 0xc6 || opcode == 0xc8 || opcode == 0xc9)
        return 8 * (operand % 16 + 1); /* Wireless MMX data, VFP by VPUSH */
    if (opcode == 0xc7)                /* Wireless MMX control: a word for each bit */
        return operand < 16
                   ? 4 * ((operand & 1) + (operand >> 1 & 1) + (operand >> 2 & 1) + (operand >> 3))
                   : 0;
    if ((opcode >= 0xc0 && opcode <= 0xc5) || (opcode >= 0xd0 && opcode <= 0xd7))
        return 8 * (opcode % 8 + 1);
    return opcode == 0xb4 ? 4 : 0; /* the return address's authentication code */
}

UNSPOOL_INLINE bool has_second_byte(unsigned opcode)
{
    return opcode == 0xb1 || opcode == 0xb3 || (opcode >= 0xc6 && opcode <= 0xc9);
}

UNSPOOL_INLINE unspool_word read_large_offset(struct instructions *from)
{
    unspool_word offset = 0x204;
    unsigned byte = 0x80;
    for (unsigned shift = 2; byte & 0x80; shift += 7) {
        if (from->left == 0 || shift > 23)
            return UNSPOOL_PLACE_LIMIT;
        byte = next_byte(from);
        offset += (byte & 0x7f) << shift;
    }
    return offset;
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
    struct instructions from;
    enum unspool_stop stop = open_instructions(address, &from);
    if (stop != UNSPOOL_OK)
        return stop;
    unspool_word offset = 0;
    unspool_rule_clear(rule);
    rule->cfa = unspool_column_place(UNSPOOL_SP, 0);

    for (unsigned opcode; stop == UNSPOOL_OK && (opcode = next_byte(&from)) != FINISH;) {
        unsigned mask = 0;
        if (opcode < 0x80) {
            unspool_word bytes = 4 * (opcode % 0x40) + 4;
            offset += opcode < 0x40 ? bytes : -bytes;
        } else if (opcode >> 4 == 0xa) {
            mask = (0x20U << opcode % 8) - 0x10 + (opcode & 8) * (1U << UNSPOOL_ARM_LR) / 8;
        } else if (opcode < 0x90) {
            if (from.left == 0)
                return UNSPOOL_BAD_TABLE;
            mask = (opcode % 16 << 8 | next_byte(&from)) << 4;
            if (mask == 0)
                return UNSPOOL_NO_UNWIND_INFO;
        } else if (opcode < 0xa0) {
            if (opcode % 16 == UNSPOOL_ARM_SP || opcode % 16 == UNSPOOL_ARM_PC)
                return UNSPOOL_BAD_TABLE;
            stop = move_base(rule, unspool_arch_column(opcode % 16));
            offset = 0;
        } else if (opcode == 0xb2) {
            offset += read_large_offset(&from);
        } else if (opcode != 0xb5) { /* which only says what the authentication code signs */
            if (has_second_byte(opcode) && from.left == 0)
                return UNSPOOL_BAD_TABLE;
            unsigned operand = has_second_byte(opcode) ? next_byte(&from) : 0;
            unspool_word bytes = coprocessor_bytes(opcode, operand);
            mask = opcode == 0xb1 && operand < 16 ? operand : 0;
            if (bytes == 0 && mask == 0)
                return UNSPOOL_BAD_TABLE;
            offset += bytes;
        }
        offset = pop(rule, offset, mask);
        if (UNSPOOL_UNLIKELY(!unspool_offset_fits(2 * offset)))
            return UNSPOOL_BAD_TABLE;
        if (UNSPOOL_UNLIKELY(mask >> UNSPOOL_ARM_SP & 1)) {
            stop = move_base(rule, UNSPOOL_SP);
            offset = 0;
        }
    }
    if (stop == UNSPOOL_OK)
        finish(rule, offset);
    return stop;
}
#endif
