/* A cursor's registers by number. libunwind's numbers are DWARF's on these processors. */
#include "cursor.h"

#if UNSPOOL_HAS_CURSOR && !defined(UNSPOOL_CURSOR_HEADER)
enum {
    CONTEXT_PC = sizeof(((unw_context_t *)0)->regs) / sizeof(unw_word_t) - 1
};

static unsigned column_of(int number)
{
    return number < 0 ? UNSPOOL_NO_COLUMN : unspool_arch_column((unspool_word)number);
}

bool unspool_cursor_get(const struct unspool_cursor *cursor, int number, unspool_word *value)
{
    const struct unspool_frame *frame = &cursor->frame;
    unsigned column = column_of(number);
    /* A return goes through the link register. */
    if (!UNSPOOL_CALL_PUSHES && column == UNSPOOL_LR && !(frame->known & UNSPOOL_BIT(UNSPOOL_LR)))
        column = UNSPOOL_PC;
    if (column != UNSPOOL_PC)
        return unspool_frame_get(frame, column, value) == UNSPOOL_OK;
    *value = unspool_cursor_pc(cursor);
    return true;
}

bool unspool_cursor_set(struct unspool_cursor *cursor, int number, unspool_word value)
{
    struct unspool_frame *frame = &cursor->frame;
    unsigned column = column_of(number);
    bool is_argument = number >= UNW_REG_EH && number < UNW_REG_EH + UNW_NUM_EH_REGS;
    if (column >= UNSPOOL_COLUMNS ||
        !(is_argument || ((unspool_word)UNSPOOL_PRESERVED >> column & 1)))
        return false;
    frame->reg[column] = value;
    frame->known |= UNSPOOL_BIT(column);
    return true;
}

#if UNSPOOL_FLOATS
static void copy_float(void *to, const void *from)
{
    for (unsigned i = 0; i < UNSPOOL_FLOAT_SIZE; i++)
        ((char *)to)[i] = ((const char *)from)[i];
}

bool unspool_cursor_get_float(const struct unspool_cursor *cursor, int number, unw_fpreg_t *value)
{
    unsigned index = column_of(number) - UNSPOOL_COLUMNS;
    if (!unw_is_fpreg(number) || index >= UNSPOOL_FLOATS)
        return false;
    copy_float(value, cursor->floats[index]);
    return true;
}

bool unspool_cursor_set_float(struct unspool_cursor *cursor, int number, const unw_fpreg_t *value)
{
    unsigned index = column_of(number) - UNSPOOL_COLUMNS;
    if (!unw_is_fpreg(number) || index >= UNSPOOL_FLOATS)
        return false;
    copy_float(cursor->floats[index], value);
    return true;
}
#else
bool unspool_cursor_get_float(const struct unspool_cursor *cursor, int number, unw_fpreg_t *value)
{
    (void)cursor, (void)number, (void)value;
    return false;
}

bool unspool_cursor_set_float(struct unspool_cursor *cursor, int number, const unw_fpreg_t *value)
{
    (void)cursor, (void)number, (void)value;
    return false;
}
#endif

void unspool_cursor_to_context(const struct unspool_cursor *cursor, unw_context_t *context)
{
    for (int number = 0; number < CONTEXT_PC; number++) {
        if (!unspool_cursor_get(cursor, number, &context->regs[number]))
            context->regs[number] = 0;
    }
    context->regs[CONTEXT_PC] = unspool_cursor_pc(cursor);
#if UNSPOOL_FLOATS
    for (unsigned i = 0; i < UNSPOOL_FLOATS; i++)
        copy_float(&context->fpregs[i], cursor->floats[i]);
#endif
}

UNSPOOL_SEEN_BY_PACK void unspool_cursor_from_context(struct unspool_cursor *cursor,
                                                      const unw_context_t *context,
                                                      bool interrupted)
{
    unspool_cursor_at_call(cursor);
    if (interrupted)
        unspool_frame_at_exception(&cursor->frame);
    for (int number = 0; number < CONTEXT_PC; number++) {
        unsigned column = column_of(number);
        if (column < UNSPOOL_COLUMNS)
            cursor->frame.reg[column] = context->regs[number];
    }
    /* A Cortex-M stacks its pc without the Thumb bit. */
    cursor->frame.reg[UNSPOOL_PC] =
        context->regs[CONTEXT_PC] | UNSPOOL_HARDWARE_FRAMES * UNSPOOL_MODE_BIT;
#if UNSPOOL_FLOATS
    for (unsigned i = 0; i < UNSPOOL_FLOATS; i++)
        copy_float(cursor->floats[i], &context->fpregs[i]);
#endif
}

void unspool_cursor_resume(struct unspool_cursor *cursor)
{
    unspool_word first = 0;
    unspool_word second = 0;
    unspool_cursor_get(cursor, UNW_REG_EH, &first);
    unspool_cursor_get(cursor, UNW_REG_EH + 1, &second);
    unspool_jump_to_cursor(first, second, cursor);
}
#endif
