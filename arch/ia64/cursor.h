/* core/cursor.h for IA-64. */
#ifndef UNSPOOL_IA64_CURSOR_H
#define UNSPOOL_IA64_CURSOR_H

#include "image.h"
#include "register_stack.h"

/* The frame's `changed_stack` says that the walk has left an interruption's handler. */
struct unspool_cursor {
    struct unspool_frame frame;
};

struct unspool_site {
    struct unspool_ia64_procedure procedure;
    union {
        struct unspool_rule rule;
        char room[sizeof(struct unspool_rule) + UNSPOOL_COLUMNS * sizeof(unspool_place)];
    };
};

UNSPOOL_INLINE void unspool_cursor_at_call(struct unspool_cursor *cursor)
{
    unspool_frame_at_call(&cursor->frame, UNSPOOL_COLUMNS);
}

UNSPOOL_INLINE unspool_word unspool_cursor_pc(const struct unspool_cursor *cursor)
{
    return cursor->frame.reg[UNSPOOL_PC];
}

/* From frame to frame sp rises, or bsp falls. */
UNSPOOL_INLINE unspool_word unspool_cursor_id(const struct unspool_cursor *cursor)
{
    unspool_word distance = cursor->frame.reg[UNSPOOL_SP] - cursor->frame.reg[UNSPOOL_IA64_BSP];
    return (distance - cursor->frame.interrupted) | UNSPOOL_BIT(63);
}

UNSPOOL_INLINE bool unspool_cursor_can_resume(const struct unspool_cursor *cursor)
{
    return !cursor->frame.changed_stack;
}

/* Whether the frame's locals can be put where a return to it will look for them. */
bool unspool_ia64_has_home(const struct unspool_frame *frame);

UNSPOOL_INLINE bool unspool_cursor_is_whole(const struct unspool_cursor *cursor)
{
    return (cursor->frame.known & UNSPOOL_PRESERVED) == UNSPOOL_PRESERVED &&
           unspool_ia64_has_home(&cursor->frame);
}

UNSPOOL_INLINE void unspool_site_begin(struct unspool_site *site)
{
    site->rule.columns = UNSPOOL_COLUMNS;
}

UNSPOOL_INLINE int unspool_general_register(int number)
{
    return UNW_IA64_GR + number;
}

UNSPOOL_INLINE void unspool_cursor_aim(struct unspool_cursor *cursor, struct unspool_site *site,
                                       unspool_word pc)
{
    (void)site;
    cursor->frame.reg[UNSPOOL_PC] = pc;
}

/* Where the frame's locals end, which is ar.bsp in its callee. */
UNSPOOL_INLINE unspool_word unspool_ia64_locals_end(const struct unspool_frame *frame)
{
    return unspool_ia64_after(frame->reg[UNSPOOL_IA64_BSP],
                              unspool_ia64_locals(frame->reg[UNSPOOL_IA64_CFM]));
}

#endif
