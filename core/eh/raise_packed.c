/* A throw over the packed table, for as long as `unspool pack` has worked its frames out. At any
 * other frame these return, and raise.c goes on from there. */
#include "raise.h"

#ifndef UNSPOOL_CURSOR_HEADER
#include "../handlers.h"

/* This file is linked into all firmware that throws, and reached only from UNSPOOL_TABLE. */
#pragma weak unspool_table
#pragma weak unspool_find_handlers_region

enum {
    CLEANS = 0, /* as a selector does */
    PASSES = -1,
    UNDECIDED = -2
};

/* The selector of the clause that catches the exception, or one of the above. */
UNSPOOL_INLINE unspool_signed judge(unspool_handlers_region *region,
                                    const struct unspool_landing *landing,
                                    struct unspool_exception *exception)
{
    if (landing->catches == UNSPOOL_ONLY_CLEANS)
        return CLEANS;
    if (landing->catches == UNSPOOL_ASK_PERSONALITY || !unspool_is_cxx(exception))
        return UNDECIDED;
    const struct unspool_catch *clause = unspool_record_at(region, landing->catches);
    for (; clause->selector != 0; clause++) {
        if (unspool_clause_catches(clause->type, exception))
            return clause->selector;
    }
    return clause->type ? CLEANS : PASSES;
}

__attribute__((noreturn)) UNSPOOL_INLINE void
land(unspool_handlers_region *region, const struct unspool_landing *landing,
     unspool_signed selector, struct unspool_exception *exception, struct unspool_cursor *cursor)
{
    unspool_registers_aim(cursor->frame.reg, unspool_record_at(region, landing->shape),
                          region->start + (unspool_word)landing->pad);
    if (selector == CLEANS)
        unspool_begin_cleanup(exception);
    unspool_jump_to_cursor((unspool_word)exception, (unspool_word)selector, cursor);
}

/* Whether a handler is certain beyond the frame of this shape. Only a backtrace's registers matter
 * for that, and `frame` keeps its own. */
UNSPOOL_NOINLINE static bool finds_handler(struct unspool_exception *exception,
                                           const struct unspool_frame *frame, unspool_word limit,
                                           unspool_handlers_region *region, unspool_word record)
{
    unspool_word reg[UNSPOOL_SHORT_COLUMNS];
    reg[UNSPOOL_SP] = frame->reg[UNSPOOL_SP];
    for (unsigned column = UNSPOOL_FP; column < UNSPOOL_SHORT_COLUMNS; column++)
        reg[column] = frame->reg[column];
    do {
        const struct unspool_shape *shape = unspool_record_at(region, record);
        unspool_word cfa = unspool_shape_cfa(shape, reg);
        if (UNSPOOL_UNLIKELY(!unspool_can_leave(shape, reg, cfa, limit)))
            return false;
        unspool_make_moves((const void *)((const char *)shape + shape->short_at), reg, cfa);
        record = unspool_find_record(&region, reg[UNSPOOL_PC]);
        if (record & UNSPOOL_ROW_LANDS) {
            const struct unspool_landing *landing = unspool_landing_of(region, record);
            unspool_signed selector = judge(region, landing, exception);
            if (selector > CLEANS || selector == UNDECIDED)
                return selector != UNDECIDED;
            record = landing->shape;
        }
    } while (record != 0);
    return false;
}

/* A search has checked the stack for the second phase, which has no `limit`. */
UNSPOOL_INLINE void follow(struct unspool_exception *exception, struct unspool_cursor *cursor,
                           unspool_handlers_region *region, bool searching)
{
    unspool_word *reg = cursor->frame.reg;
    unspool_word limit = searching ? unspool_stack_limit(reg[UNSPOOL_SP]) : 0;
    for (;;) {
        unspool_word record = unspool_find_record(&region, reg[UNSPOOL_PC]);
        if (record & UNSPOOL_ROW_LANDS) {
            const struct unspool_landing *landing = unspool_landing_of(region, record);
            unspool_signed selector = judge(region, landing, exception);
            record = landing->shape;
            if (selector == UNDECIDED ||
                (searching && selector == CLEANS &&
                 !finds_handler(exception, &cursor->frame, limit, region, record)))
                return;
            if (selector != PASSES)
                land(region, landing, selector, exception, cursor);
        }
        if (UNSPOOL_UNLIKELY(record == 0))
            return;
        const struct unspool_shape *shape = unspool_record_at(region, record);
        unspool_word cfa = unspool_shape_cfa(shape, reg);
        if (UNSPOOL_UNLIKELY(searching && !unspool_can_leave(shape, reg, cfa, limit)))
            return;
        unspool_make_moves(shape->moves, reg, cfa);
    }
}

struct unspool_exception *unspool_search_packed(struct unspool_exception *exception,
                                                struct unspool_cursor *cursor)
{
    const struct unspool_handlers *handlers = unspool_own_handlers();
    if (UNSPOOL_LIKELY(handlers))
        follow(exception, cursor, unspool_in_table(handlers->first_region), true);
    return unspool_search_any_table(exception, cursor);
}

static void unwind(struct unspool_exception *exception, struct unspool_cursor *cursor,
                   bool resuming)
{
    /* No search succeeds over a table of another version. */
    uint32_t offset = UNSPOOL_HEADER(unspool_packed_address(), handlers);
    if (UNSPOOL_UNLIKELY(offset == 0))
        return;
    const struct unspool_handlers *handlers = unspool_in_table(offset);
    unspool_handlers_region *region = unspool_in_table(handlers->first_region);
    if (UNSPOOL_EHABI && UNSPOOL_LIKELY(resuming)) {
        unspool_word *reg = cursor->frame.reg;
        const struct unspool_shape *shape = unspool_find_shape(&region, reg[UNSPOOL_PC]);
        if (UNSPOOL_UNLIKELY(!shape))
            return;
        unspool_make_moves(shape->moves, reg, unspool_shape_cfa(shape, reg));
    }
    follow(exception, cursor, region, false);
}

const struct unspool_shortcut unspool_packed_shortcut = {unspool_search_packed, unwind};
#endif
