/* A cursor's registers by libunwind's numbers. */
#include "../../core/cursor.h"

#if UNSPOOL_IA64 && UNSPOOL_HAS_CURSOR
#include "registers.h"

enum {
    FILE_SIZE = 128,
    EC_SHIFT = 52,
    CONTEXT_COLUMNS = UNSPOOL_IA64_F2
};

_Static_assert(CONTEXT_COLUMNS *UNSPOOL_WORD <= offsetof(unw_context_t, floats), "raise it");

/* Writes a register in a backing store, and makes the processor forget its own copy. */
void unspool_ia64_write_stacked(unspool_word address, unspool_word bits, unspool_word nat);

static unsigned column_of(int number)
{
    switch (number) {
    case UNW_IA64_IP:
        return UNSPOOL_PC;
    case UNW_IA64_SP:
    case UNW_IA64_GR + UNSPOOL_IA64_SP_NUMBER:
        return UNSPOOL_SP;
    case UNW_IA64_PR:
        return UNSPOOL_IA64_PR;
    case UNW_IA64_AR_UNAT:
        return UNSPOOL_IA64_UNAT;
    case UNW_IA64_AR_LC:
        return UNSPOOL_IA64_LC;
    case UNW_IA64_AR_FPSR:
        return UNSPOOL_IA64_FPSR;
    default:
        break;
    }
    if (number >= UNW_IA64_GR + 4 && number <= UNW_IA64_GR + 7)
        return UNSPOOL_IA64_R4 + (unsigned)(number - UNW_IA64_GR - 4);
    if (number >= UNW_IA64_BR + 1 && number <= UNW_IA64_BR + 5)
        return UNSPOOL_IA64_B1 + (unsigned)(number - UNW_IA64_BR - 1);
    if (number >= UNW_REG_EH && number < UNW_REG_EH + UNW_NUM_EH_REGS)
        return UNSPOOL_IA64_R15 + (unsigned)(number - UNW_REG_EH);
    return UNSPOOL_NO_COLUMN;
}

static bool get_gr(const struct unspool_frame *frame, unsigned number,
                   struct unspool_ia64_value *value)
{
    bool found = unspool_ia64_read_gr(frame, number, value) == UNSPOOL_OK;
    unsigned column = column_of((int)number);
    if (column != UNSPOOL_NO_COLUMN)
        return unspool_frame_get(frame, column, &value->bits) == UNSPOOL_OK;
    if (found || (number != UNW_IA64_GP && number != UNW_IA64_TP))
        return found;
    if (number == UNW_IA64_GP)
        value->bits = unspool_ia64_gp_for(frame->reg[UNSPOOL_PC]);
    else
        __asm__("mov %0 = r13" : "=r"(value->bits));
    return true;
}

/* At a call, b0 and ar.pfs hold what the return will put in ip and cfm. */
static bool get_other(const struct unspool_frame *frame, int number, unspool_word *value)
{
    bool has_context = frame->known >> UNSPOOL_IA64_CONTEXT & 1;
    unspool_word cfm = frame->reg[UNSPOOL_IA64_CFM];
    if (number == UNW_IA64_BSP)
        *value = frame->reg[UNSPOOL_IA64_BSP];
    else if (number == UNW_IA64_AR_BSP)
        *value = unspool_ia64_locals_end(frame);
    else if (number == UNW_IA64_CFM)
        *value = cfm % UNSPOOL_BIT(38);
    else if (number == UNW_IA64_AR_PFS)
        *value = has_context ? frame->reg[UNSPOOL_IA64_PFS] : cfm;
    else if (number == UNW_IA64_AR_EC && !has_context)
        *value = cfm >> EC_SHIFT & 63;
    else if (number == UNW_IA64_RP && !has_context)
        *value = frame->reg[UNSPOOL_PC];
    else if (number == UNW_IA64_AR_CCV || number == UNW_IA64_AR_RSC)
        return unspool_ia64_read_scratch(
                   frame, number == UNW_IA64_AR_CCV ? UNSPOOL_IA64_AT_CCV : UNSPOOL_IA64_AT_RSC,
                   value) == UNSPOOL_OK;
    else
        return unspool_ia64_read_br(frame, (unsigned)(number - UNW_IA64_BR), value) == UNSPOOL_OK;
    return true;
}

bool unspool_cursor_get(const struct unspool_cursor *cursor, int number, unspool_word *value)
{
    const struct unspool_frame *frame = &cursor->frame;
    if ((unsigned)number < UNW_IA64_FR) {
        struct unspool_ia64_value gr;
        if (!get_gr(frame, (unsigned)number % FILE_SIZE, &gr))
            return false;
        *value = number < UNW_IA64_NAT ? gr.bits : gr.nat;
        return true;
    }
    unsigned column = column_of(number);
    return column != UNSPOOL_NO_COLUMN ? unspool_frame_get(frame, column, value) == UNSPOOL_OK
                                       : number >= 0 && get_other(frame, number, value);
}

static unspool_word with_bit(unspool_word word, unspool_word bit, unspool_word value)
{
    return (word & ~UNSPOOL_BIT(bit)) | value << bit;
}

/* Setting a register's value clears its NaT bit. */
static bool set_stacked(struct unspool_frame *frame, unsigned number, bool is_nat, unspool_word to)
{
    unspool_word address = unspool_ia64_stacked_address(frame, number);
    struct unspool_ia64_home home;
    if (address == 0 || unspool_ia64_find_home(frame, address, &home) != UNSPOOL_OK ||
        !unspool_stack_holds(home.address | UNSPOOL_IA64_NAT_WORD, UNSPOOL_WORD))
        return false;
    unspool_word nat = is_nat && to != 0;
    unspool_ia64_write_stacked(home.address, is_nat ? unspool_load_word(home.address) : to, nat);
    if (home.rnat_column != 0)
        frame->reg[home.rnat_column] =
            with_bit(frame->reg[home.rnat_column], unspool_ia64_nat_bit(home.address), nat);
    return true;
}

bool unspool_cursor_set(struct unspool_cursor *cursor, int number, unspool_word value)
{
    struct unspool_frame *frame = &cursor->frame;
    unsigned gr = (unsigned)number < UNW_IA64_FR ? (unsigned)number % FILE_SIZE : 0;
    bool is_nat = number >= UNW_IA64_NAT;
    if (gr >= UNSPOOL_IA64_FIRST_STACKED)
        return set_stacked(frame, gr, is_nat, value);
    if (gr - 4 < 4) {
        frame->reg[UNSPOOL_IA64_NAT] = with_bit(frame->reg[UNSPOOL_IA64_NAT], gr, is_nat && value);
        if (is_nat)
            return true;
    }
    unsigned column = column_of(number);
    if (column == UNSPOOL_NO_COLUMN)
        return false;
    frame->reg[column] = value;
    frame->known |= UNSPOOL_BIT(column);
    return true;
}

static void copy_float(unspool_word to, unspool_word from)
{
    ((unspool_word *)to)[0] = unspool_load_word(from);
    ((unspool_word *)to)[1] = unspool_load_word(from + UNSPOOL_WORD);
}

bool unspool_cursor_get_float(const struct unspool_cursor *cursor, int number, unw_fpreg_t *value)
{
    static const unspool_word zero_and_one[2][2] = {{0, 0}, {UNSPOOL_BIT(63), 0xffff}};
    unsigned fr = (unsigned)(number - UNW_IA64_FR);
    unspool_word image = (unspool_word)zero_and_one[fr % 2];
    if (fr >= 2 && unspool_ia64_find_fr(&cursor->frame, fr, &image) != UNSPOOL_OK)
        return false;
    copy_float((unspool_word)value, image);
    return true;
}

/* As with a stacked register, this changes the place where the register was saved. */
bool unspool_cursor_set_float(struct unspool_cursor *cursor, int number, const unw_fpreg_t *value)
{
    unspool_word image;
    if (unspool_ia64_find_fr(&cursor->frame, (unsigned)(number - UNW_IA64_FR), &image) !=
        UNSPOOL_OK)
        return false;
    copy_float(image, (unspool_word)value);
    return true;
}

void unspool_cursor_to_context(const struct unspool_cursor *cursor, unw_context_t *context)
{
    for (unsigned column = 0; column < CONTEXT_COLUMNS; column++)
        context->opaque[column] = cursor->frame.reg[column];
    for (unsigned i = 0; i < UNSPOOL_IA64_PRESERVED_FLOATS; i++)
        copy_float((unspool_word)&context->floats[i], cursor->frame.reg[UNSPOOL_IA64_F2 + i]);
}

void unspool_cursor_from_context(struct unspool_cursor *cursor, const unw_context_t *context,
                                 bool interrupted)
{
    unspool_cursor_at_call(cursor);
    cursor->frame.interrupted = interrupted;
    for (unsigned column = 0; column < CONTEXT_COLUMNS; column++)
        cursor->frame.reg[column] = context->opaque[column];
    for (unsigned i = 0; i < UNSPOOL_IA64_PRESERVED_FLOATS; i++)
        cursor->frame.reg[UNSPOOL_IA64_F2 + i] = (unspool_word)&context->floats[i];
}
#endif
