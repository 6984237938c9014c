/* cursor.h for the processors whose tables decode to struct unspool_rule. */
#ifndef UNSPOOL_CURSOR_COLUMNS_H
#define UNSPOOL_CURSOR_COLUMNS_H

#include "eh_frame.h"
#include "shape.h"

/* Assembly stores the preserved columns and the floats, and allocates one word more. */
struct unspool_cursor {
    struct unspool_frame frame;
#if UNSPOOL_FLOATS
    unspool_word floats[UNSPOOL_FLOATS][UNSPOOL_FLOAT_WORDS];
#endif
    bool left_handler; /* the walk has passed registers that the hardware stacked */
};

struct unspool_site {
    const struct unspool_shape *packed_shape; /* NULL unless the table holds the shape */
    struct unspool_shape shape;
    unspool_word address; /* the one that was looked up */
    bool is_located;      /* the fields below are already those of `address` */
    bool is_trusted;      /* a search has checked this walk's return addresses */
#if UNSPOOL_EHABI
    unspool_word start, end, note; /* `note` is the entry in .ARM.exidx, or 0 */
#else
    struct unspool_fde fde;
    struct unspool_eh_frame eh_frame; /* stays open from frame to frame */
#endif
};

/* A table format, as a cursor sees it. The firmware picks one at link time. */
struct unspool_examiner {
    /* As unspool_finder, with the check of a return address. Unless `packed_shape` is set already,
     * it may give a shape in place of the rule. Without `rule` it only prepares for `describe`. */
    enum unspool_stop (*examine)(unspool_word pc, bool interrupted, struct unspool_rule *rule,
                                 struct unspool_site *site);
    bool (*describe)(const struct unspool_site *site, struct unspool_procedure *procedure);
    unspool_evaluator *evaluate;
};

/* For the analysis of machine code, which knows only integers. Returns the columns to put back. */
UNSPOOL_INLINE uint8_t unspool_hide_floats(struct unspool_rule *rule)
{
    uint8_t columns = rule->columns;
    rule->columns = columns < UNSPOOL_COLUMNS ? columns : UNSPOOL_COLUMNS;
    return columns;
}

#define UNSPOOL_MODE_BIT ((unspool_word)(UNSPOOL_CODE_ALIGN_BITS == 1))

UNSPOOL_INLINE void unspool_cursor_at_call(struct unspool_cursor *cursor)
{
    unspool_frame_at_call(&cursor->frame, UNSPOOL_COLUMNS);
    cursor->left_handler = false;
}

UNSPOOL_INLINE unspool_word unspool_cursor_pc(const struct unspool_cursor *cursor)
{
    unspool_word pc = cursor->frame.reg[UNSPOOL_PC];
    return UNSPOOL_MODE_BIT ? pc : unspool_arch_code_address(pc);
}

UNSPOOL_INLINE unspool_word unspool_cursor_id(const struct unspool_cursor *cursor)
{
    /* An interrupted leaf shares its caller's sp. */
    return cursor->frame.reg[UNSPOOL_SP] - cursor->frame.interrupted;
}

UNSPOOL_INLINE bool unspool_cursor_can_resume(const struct unspool_cursor *cursor)
{
    return !(UNSPOOL_HARDWARE_FRAMES && cursor->left_handler);
}

UNSPOOL_INLINE bool unspool_cursor_is_whole(const struct unspool_cursor *cursor)
{
    return (cursor->frame.known & UNSPOOL_PRESERVED) == UNSPOOL_PRESERVED;
}

UNSPOOL_INLINE void unspool_site_begin(struct unspool_site *site)
{
    site->packed_shape = NULL;
    site->shape.arguments = 0;
    site->is_located = site->is_trusted = false;
#if !UNSPOOL_EHABI
    site->eh_frame.count = 0;
#endif
}

/* unspool_cursor_examine() in two parts, for the second phase of a throw: entering a landing pad
 * seldom needs the frame's rule. After the first, only the procedure is known. */
#define UNSPOOL_EXAMINES_IN_PARTS 1
enum unspool_stop unspool_cursor_locate(const struct unspool_cursor *cursor,
                                        struct unspool_site *site);

/* Whether a located site has to be examined before unspool_cursor_aim(). */
UNSPOOL_INLINE bool unspool_site_may_pop(const struct unspool_site *site)
{
#if UNSPOOL_CALL_PUSHES
    enum {
        GNU_ARGS_SIZE = 0x2e
    };
    if (site->eh_frame.count == 0)
        return true;
    for (unspool_word at = site->fde.program.at; at < site->fde.program.end; at++) {
        if (unspool_load8(at) == GNU_ARGS_SIZE)
            return true;
    }
#endif
    (void)site;
    return false;
}

UNSPOOL_INLINE int unspool_general_register(int number)
{
    return number;
}

UNSPOOL_INLINE void unspool_registers_aim(unspool_word *reg, const struct unspool_shape *shape,
                                          unspool_word pc)
{
    reg[UNSPOOL_PC] = pc | UNSPOOL_HARDWARE_FRAMES * UNSPOOL_MODE_BIT;
    if (UNSPOOL_CALL_PUSHES)
        reg[UNSPOOL_SP] += shape->arguments;
}

UNSPOOL_INLINE void unspool_cursor_aim(struct unspool_cursor *cursor, struct unspool_site *site,
                                       unspool_word pc)
{
    unspool_registers_aim(cursor->frame.reg, site->packed_shape ? site->packed_shape : &site->shape,
                          pc);
    if (UNSPOOL_CALL_PUSHES) {
        site->packed_shape = NULL;
        site->shape.depth = site->shape.arguments = 0;
    }
}

UNSPOOL_INLINE unspool_word unspool_shape_cfa(const struct unspool_shape *shape,
                                              const unspool_word *reg)
{
    return *(const unspool_word *)((const char *)reg + shape->base) + shape->size;
}

/* Whether the shape's slots lie between sp and `limit`. */
UNSPOOL_INLINE bool unspool_shape_fits(const struct unspool_shape *shape, const unspool_word *reg,
                                       unspool_word cfa, unspool_word limit)
{
    return cfa <= limit && cfa >= reg[UNSPOOL_SP] + shape->depth && cfa % UNSPOOL_WORD == 0;
}

/* Makes the moves from `move` on. A shape's first ones reach past the frame, into its cursor. */
UNSPOOL_INLINE void unspool_make_moves(const struct unspool_move *move, unspool_word *reg,
                                       unspool_word cfa)
{
    unspool_word to;
    do {
        unspool_signed from = move->from;
        to = move->to;
        *(unspool_word *)((unspool_word)reg + to) = unspool_load_word(cfa + (unspool_word)from);
        move++;
    } while (to != 0);
    reg[UNSPOOL_SP] = cfa;
    /* The compiler must not assume which elements were stored. */
    __asm__("" : : "r"(reg) : "memory");
}

#endif
