#include "../../core/arch.h"

#if UNSPOOL_IA64
#include "registers.h"

UNSPOOL_NOINLINE static enum unspool_stop read_column(const struct unspool_frame *frame,
                                                      unsigned column, unspool_word *value)
{
    return unspool_frame_get(frame, column, value);
}

UNSPOOL_NOINLINE enum unspool_stop unspool_ia64_read_scratch(const struct unspool_frame *frame,
                                                             unsigned word, unspool_word *value)
{
    if (!(frame->known >> UNSPOOL_IA64_CONTEXT & 1))
        return UNSPOOL_LOST_REGISTER;
    *value = unspool_load_word(frame->reg[UNSPOOL_IA64_CONTEXT] + UNSPOOL_WORD * word);
    return UNSPOOL_OK;
}

enum unspool_stop unspool_ia64_read_gr(const struct unspool_frame *frame, unsigned number,
                                       struct unspool_ia64_value *value)
{
    if (UNSPOOL_LIKELY(number >= UNSPOOL_IA64_FIRST_STACKED)) {
        unspool_word address = unspool_ia64_stacked_address(frame, number);
        return address != 0 ? unspool_ia64_read_stacked(frame, address, value)
                            : UNSPOOL_STACK_ORDER;
    }
    enum unspool_stop stop = UNSPOOL_OK;
    value->bits = value->nat = 0;
    if (number == UNSPOOL_IA64_SP_NUMBER) {
        value->bits = frame->reg[UNSPOOL_SP];
    } else if (number - 4 < 4) {
        read_column(frame, UNSPOOL_IA64_NAT, &value->nat);
        stop = read_column(frame, UNSPOOL_IA64_R4 + number - 4, &value->bits);
    } else if (number != 0) {
        unspool_ia64_read_scratch(frame, UNSPOOL_IA64_AT_NAT, &value->nat);
        stop = unspool_ia64_read_scratch(frame, number, &value->bits);
    }
    value->nat = value->nat >> number & 1;
    return stop;
}

enum unspool_stop unspool_ia64_read_br(const struct unspool_frame *frame, unsigned number,
                                       unspool_word *value)
{
    if (number <= 5)
        return read_column(frame, number == 0 ? UNSPOOL_LR : UNSPOOL_IA64_B1 + number - 1, value);
    return number < 8 ? unspool_ia64_read_scratch(frame, UNSPOOL_IA64_AT_BR + number, value)
                      : UNSPOOL_BAD_TABLE;
}

enum unspool_stop unspool_ia64_find_fr(const struct unspool_frame *frame, unsigned number,
                                       unspool_word *address)
{
    if (number - 6 >= 10)
        return read_column(frame, unspool_ia64_float_column(number), address);
    enum unspool_stop stop = read_column(frame, UNSPOOL_IA64_CONTEXT, address);
    if (stop == UNSPOOL_OK)
        *address += UNSPOOL_WORD * (UNSPOOL_IA64_AT_F2 + 2 * (number - 2));
    return stop;
}

/* The word of a struct unspool_ia64_context that holds a column from UNSPOOL_IA64_PR on. */
static unspool_word context_word(unspool_word context, unsigned column)
{
    unsigned word = UNSPOOL_IA64_AT_PR + column - UNSPOOL_IA64_PR;
    if (column >= UNSPOOL_IA64_R15)
        word = 15 + column - UNSPOOL_IA64_R15;
    else if (column >= UNSPOOL_IA64_F2 + 4)
        word = UNSPOOL_IA64_AT_F2 + 2 * (column - UNSPOOL_IA64_F2 + 10);
    else if (column >= UNSPOOL_IA64_F2)
        word = UNSPOOL_IA64_AT_F2 + 2 * (column - UNSPOOL_IA64_F2);
    else if (column >= UNSPOOL_IA64_B1)
        word = UNSPOOL_IA64_AT_BR + 1 + column - UNSPOOL_IA64_B1;
    else if (column >= UNSPOOL_IA64_R4)
        word = 4 + column - UNSPOOL_IA64_R4;
    return context + UNSPOOL_WORD * word;
}

void unspool_ia64_enter_context(struct unspool_frame *frame, unspool_word context)
{
#define SAVED(word) unspool_load_word(context + UNSPOOL_WORD * (word))
    frame->reg[UNSPOOL_PC] = SAVED(UNSPOOL_IA64_AT_IIP) +
                             (SAVED(UNSPOOL_IA64_AT_IPSR) >> UNSPOOL_IA64_IPSR_SLOT_SHIFT & 3);
    frame->reg[UNSPOOL_SP] = SAVED(UNSPOOL_IA64_SP_NUMBER);
    frame->reg[UNSPOOL_LR] = SAVED(UNSPOOL_IA64_AT_BR);
    frame->reg[UNSPOOL_IA64_BSP] = SAVED(UNSPOOL_IA64_AT_BSP);
    frame->reg[UNSPOOL_IA64_CFM] = SAVED(UNSPOOL_IA64_AT_IFS) % UNSPOOL_BIT(38);
    frame->reg[UNSPOOL_IA64_PFS] = SAVED(UNSPOOL_IA64_AT_PFS);
    frame->reg[UNSPOOL_IA64_CONTEXT] = context;
    for (unsigned column = UNSPOOL_IA64_PR; column < frame->columns; column++) {
        unspool_word word = context_word(context, column);
        bool is_float = column - UNSPOOL_IA64_F2 < UNSPOOL_IA64_PRESERVED_FLOATS;
        frame->reg[column] = is_float ? word : unspool_load_word(word);
    }
    frame->known = UNSPOOL_FIRST_COLUMNS(frame->columns);
    frame->interrupted = true;
}
#endif
