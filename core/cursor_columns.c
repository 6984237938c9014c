/* Moves a cursor from frame to frame. */
#include "cursor.h"

#if UNSPOOL_HAS_CURSOR && !defined(UNSPOOL_CURSOR_HEADER)
/* The table that covers an address. */
UNSPOOL_INLINE const struct unspool_examiner *examiner_of(unspool_word address)
{
    (void)address;
    return unspool_chosen_examiner;
}

enum unspool_stop unspool_cursor_examine(const struct unspool_cursor *cursor,
                                         struct unspool_site *site)
{
    const struct unspool_frame *frame = &cursor->frame;
    unspool_word pc = frame->reg[UNSPOOL_PC];
    if (UNSPOOL_LIKELY(!frame->interrupted) &&
        (unspool_arch_is_outermost(pc) || frame->reg[UNSPOOL_SP] == unspool_task_stack_top()))
        return UNSPOOL_PLANTED;

    UNSPOOL_RULE(rule, UNSPOOL_SHAPE_COLUMNS);
    site->address = unspool_lookup_address(pc, frame->interrupted);
    site->packed_shape = NULL;
    site->shape.arguments = site->shape.depth = 0;
    enum unspool_stop stop = examiner_of(pc)->examine(pc, frame->interrupted, rule, site);
    site->is_located = false;
    if (UNSPOOL_UNLIKELY(stop != UNSPOOL_OK))
        return stop == UNSPOOL_NEEDS_FULL_WALK ? UNSPOOL_OK : stop;
    if (!site->packed_shape && site->shape.depth == 0)
        unspool_shape_from_rule(rule, &site->shape);
    return UNSPOOL_OK;
}

enum unspool_stop unspool_cursor_locate(const struct unspool_cursor *cursor,
                                        struct unspool_site *site)
{
    const struct unspool_frame *frame = &cursor->frame;
    unspool_word pc = frame->reg[UNSPOOL_PC];
    site->address = unspool_lookup_address(pc, frame->interrupted);
    site->packed_shape = NULL;
    site->shape.arguments = 0;
    site->is_located = false;
    enum unspool_stop stop = examiner_of(pc)->examine(pc, frame->interrupted, NULL, site);
    site->is_located = site->is_trusted = true;
    return stop;
}

static void restore_floats(struct unspool_cursor *cursor, const struct unspool_rule *rule,
                           unspool_word sp)
{
#if UNSPOOL_FLOATS
    /* Compilers save them only under a CFA that is also the caller's sp. */
    unspool_word cfa = cursor->frame.reg[UNSPOOL_SP];
    for (unsigned i = 0; i < UNSPOOL_FLOATS; i++) {
        unspool_place place = rule->place[UNSPOOL_COLUMNS + i];
        unspool_word slot = cfa + unspool_float_offset(place);
        if (!unspool_is_saved_at_cfa(place) || slot < sp ||
            !unspool_stack_holds(slot, UNSPOOL_FLOAT_SIZE))
            continue;
        for (unsigned word = 0; word < UNSPOOL_FLOAT_WORDS; word++)
            cursor->floats[i][word] = unspool_load_word(slot + word * UNSPOOL_WORD);
    }
#else
    (void)cursor, (void)rule, (void)sp;
#endif
}

/* A site keeps no rule, so the rare frame that needs one is looked up again. */
UNSPOOL_NOINLINE static enum unspool_stop leave_by_rule(struct unspool_cursor *cursor)
{
    struct unspool_frame *frame = &cursor->frame;
    const struct unspool_examiner *examiner = examiner_of(frame->reg[UNSPOOL_PC]);
    UNSPOOL_RULE(rule, UNSPOOL_RESTORED_COLUMNS);
    union {
        struct unspool_site site;
        unspool_word scratch[UNSPOOL_COLUMNS];
    } room;
    unspool_site_begin(&room.site);
    room.site.address = unspool_lookup_address(frame->reg[UNSPOOL_PC], frame->interrupted);
    room.site.packed_shape = &room.site.shape; /* asks for the rule itself */
    enum unspool_stop stop =
        examiner->examine(frame->reg[UNSPOOL_PC], frame->interrupted, rule, &room.site);

    unspool_word sp = frame->reg[UNSPOOL_SP];
    if (stop == UNSPOOL_OK)
        unspool_keep_reloaded(rule);
    if (stop == UNSPOOL_OK)
        stop = unspool_rule_apply(rule, examiner->evaluate, frame, room.scratch);
    if (stop == UNSPOOL_OK)
        restore_floats(cursor, rule, sp);
    return stop;
}

UNSPOOL_SEEN_BY_PACK enum unspool_stop unspool_cursor_leave(struct unspool_cursor *cursor,
                                                            const struct unspool_site *site)
{
    struct unspool_frame *frame = &cursor->frame;
    const struct unspool_shape *shape = site->packed_shape ? site->packed_shape : &site->shape;
    unspool_word sp = frame->reg[UNSPOOL_SP];
    unspool_word callee = unspool_lookup_address(frame->reg[UNSPOOL_PC], frame->interrupted);
    unspool_word limit = sp + unspool_ram_left(sp);
    bool has_shape = shape->depth != 0 && frame->known == UNSPOOL_PRESERVED;
    unspool_word cfa = has_shape ? unspool_shape_cfa(shape, frame->reg) : 0;
    if (UNSPOOL_LIKELY(has_shape && unspool_shape_fits(shape, frame->reg, cfa, limit))) {
        unspool_make_moves(shape->moves, frame->reg, cfa);
        frame->interrupted = false;
        if (cfa < limit && unspool_arch_glimpse_interrupt(cfa, limit - cfa))
            unspool_arch_reveal_interrupt(frame, callee, unspool_chosen_reader);
    } else {
        enum unspool_stop stop = leave_by_rule(cursor);
        if (stop != UNSPOOL_OK)
            return stop;
        unspool_arch_reveal_interrupt(frame, callee, unspool_chosen_reader);
    }
    if (UNSPOOL_LIKELY(frame->interrupted ||
                       !unspool_arch_is_exception_return(frame->reg[UNSPOOL_PC]) ||
                       unspool_arch_is_outermost(frame->reg[UNSPOOL_PC])))
        return UNSPOOL_OK;
    cursor->left_handler = true;
    return unspool_arch_leave_exception(frame);
}

bool unspool_site_procedure(const struct unspool_site *site, struct unspool_procedure *procedure)
{
    return examiner_of(site->address)->describe(site, procedure);
}

UNSPOOL_SEEN_BY_PACK bool unspool_find_procedure(unspool_word address,
                                                 struct unspool_procedure *procedure)
{
    struct unspool_site site;
    unspool_site_begin(&site);
    site.address = unspool_arch_code_address(address);
    return examiner_of(address)->examine(address, true, NULL, &site) == UNSPOOL_OK &&
           unspool_site_procedure(&site, procedure);
}
#endif
