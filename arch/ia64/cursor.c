/* Moves a cursor from frame to frame, and resumes it. */
#include "../../core/cursor.h"

#if UNSPOOL_IA64 && UNSPOOL_HAS_CURSOR
enum {
    GP_REACH = 1 << 21
};

/* Loads the columns from `reg`, and returns into a frame whose locals end at `end`. `unat` has the
 * NaT bits of r4-r7 where ld8.fill will look for them. */
__attribute__((noreturn)) void unspool_ia64_jump(const unspool_word *reg, unspool_word end,
                                                 unspool_word rnat, unspool_word unat,
                                                 unspool_word gp);

enum unspool_stop unspool_cursor_examine(const struct unspool_cursor *cursor,
                                         struct unspool_site *site)
{
    const struct unspool_frame *frame = &cursor->frame;
    unspool_word pc = frame->reg[UNSPOOL_PC];
    if (!frame->interrupted &&
        (unspool_arch_is_outermost(pc) || unspool_is_under_task(frame, unspool_task_stack_top())))
        return UNSPOOL_PLANTED;
    enum unspool_stop found =
        unspool_ia64_find(pc, frame->interrupted, &site->rule, 0, &site->procedure);
    return frame->interrupted
               ? found
               : unspool_check_return(found, unspool_ia64_find_plainly, pc, &site->rule);
}

enum unspool_stop unspool_cursor_leave(struct unspool_cursor *cursor,
                                       const struct unspool_site *site)
{
    unspool_word scratch[UNSPOOL_COLUMNS];
    cursor->frame.changed_stack |= site->rule.interrupts;
    return unspool_rule_apply(&site->rule, NULL, &cursor->frame, scratch);
}

/* After the descriptors: the gp-relative address of a pointer to the personality routine's function
 * descriptor, then that routine's data. */
static bool describe(const struct unspool_ia64_procedure *found,
                     struct unspool_procedure *procedure)
{
    if (found->info == 0)
        return false;
    unspool_word anchor = unspool_ia64_anchor_for(found->start);
    unspool_word gp = anchor - unspool_ia64_anchor_word(anchor, UNSPOOL_IA64_FROM_GP);
    procedure->start = found->start;
    procedure->end = found->end;
    procedure->info = found->info;
    procedure->data_base = gp;
    procedure->personality = procedure->lsda = 0;
    if (!(found->flags & UNSPOOL_IA64_HAS_HANDLER) ||
        found->descriptors_end >= unspool_ia64_anchor_word(anchor, UNSPOOL_IA64_INFO_END))
        return true;
    unspool_word offset = unspool_load_word(found->descriptors_end);
    if (offset + GP_REACH < 2 * GP_REACH && (gp + offset) % UNSPOOL_WORD == 0) {
        procedure->personality = unspool_load_word(gp + offset);
        procedure->lsda = found->descriptors_end + UNSPOOL_WORD;
    }
    return true;
}

bool unspool_site_procedure(const struct unspool_site *site, struct unspool_procedure *procedure)
{
    return describe(&site->procedure, procedure);
}

bool unspool_find_procedure(unspool_word address, struct unspool_procedure *procedure)
{
    struct unspool_ia64_procedure found;
    return unspool_ia64_find_procedure(address, true, &found) == UNSPOOL_OK &&
           describe(&found, procedure);
}

#define TOP (UNSPOOL_IA64_STORES + UNSPOOL_IA64_TOP)

bool unspool_ia64_has_home(const struct unspool_frame *frame)
{
    unspool_word end = unspool_ia64_locals_end(frame);
    unspool_word start = frame->reg[UNSPOOL_IA64_BSP];
    start = start < frame->reg[TOP] ? start : frame->reg[TOP];
    unspool_word nats = end | UNSPOOL_IA64_NAT_WORD;
    struct unspool_ia64_home home;
    return unspool_ia64_is_marker(frame->reg[UNSPOOL_IA64_CFM]) &&
           unspool_stack_holds(start,
                               (nats < frame->reg[TOP] ? nats + UNSPOOL_WORD : end) - start) &&
           (end <= frame->reg[TOP] ||
            unspool_ia64_find_home(frame, unspool_ia64_before(end, 1), &home) == UNSPOOL_OK);
}

/* Writes into the frame's own store the registers up to `end` that a switch has put in another.
 * Returns ar.rnat as it is at `end`. */
static unspool_word bring_home(const struct unspool_frame *frame, unspool_word end)
{
    unspool_word at = frame->reg[TOP];
    if ((end | UNSPOOL_IA64_NAT_WORD) < at)
        return unspool_load_word(end | UNSPOOL_IA64_NAT_WORD);
    unspool_word rnat = frame->reg[UNSPOOL_IA64_STORES + UNSPOOL_IA64_TOP_RNAT];
    for (; at < end; at += UNSPOOL_WORD) {
        unspool_word bit = unspool_ia64_nat_bit(at);
        struct unspool_ia64_value value = {rnat, 0};
        if (bit != UNSPOOL_IA64_GROUP)
            unspool_ia64_read_stacked(frame, at, &value);
        *(unspool_word *)at = value.bits;
        rnat = (rnat & ~UNSPOOL_BIT(bit)) | value.nat << bit;
    }
    return rnat;
}

void unspool_cursor_resume(struct unspool_cursor *cursor)
{
    const struct unspool_frame *frame = &cursor->frame;
    unspool_word end = unspool_ia64_locals_end(frame);
    unspool_word nats = frame->reg[UNSPOOL_IA64_NAT] >> 4 & 15;
    unspool_word bit = unspool_ia64_nat_bit((unspool_word)&frame->reg[UNSPOOL_IA64_R4]);
    unspool_ia64_jump(frame->reg, end, bring_home(frame, end), nats << bit | nats >> (-bit & 63),
                      unspool_ia64_gp_for(frame->reg[UNSPOOL_PC]));
}

void unspool_jump_to_cursor(unspool_word first, unspool_word second,
                            const struct unspool_cursor *cursor)
{
    /* A cursor that is jumped to is used up. */
    struct unspool_cursor *used = (struct unspool_cursor *)cursor;
    used->frame.reg[UNSPOOL_IA64_R15] = first;
    used->frame.reg[UNSPOOL_IA64_R15 + 1] = second;
    unspool_cursor_resume(used);
}
#endif
