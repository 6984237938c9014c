/* The registers of one function's activation, as far as they are known. */
#ifndef UNSPOOL_FRAME_H
#define UNSPOOL_FRAME_H

#include "arch.h"

/* Entry code in assembly stores `reg`, two words into the struct, and for a short frame allocates
 * only the first UNSPOOL_SHORT_COLUMNS of it. */
struct unspool_frame {
    unspool_word known; /* a bit for each column */
    uint8_t columns;    /* how many of `reg` this walk tracks */
    bool interrupted;   /* pc is the next instruction to run, not a return address */
    uint8_t detours;    /* steps so far that did not move up the stack */
    bool changed_stack; /* a hardware exception frame has led to another stack */
    unspool_word reg[UNSPOOL_COLUMNS];
};

_Static_assert(offsetof(struct unspool_frame, reg) == 2 * UNSPOOL_WORD, "assembly relies on it");

/* What a register that is not known holds: no stack or code address. */
#define UNSPOOL_POISON 1

#define UNSPOOL_BIT(column) ((unspool_word)1 << (column))
#define UNSPOOL_FIRST_COLUMNS(count) (UNSPOOL_WORD_MAX >> (UNSPOOL_WORD_BITS - (count)))

/* Completes a frame whose preserved registers were captured at a call. */
UNSPOOL_INLINE void unspool_frame_at_call(struct unspool_frame *frame, unsigned columns)
{
    frame->known = UNSPOOL_PRESERVED & UNSPOOL_FIRST_COLUMNS(columns);
    frame->columns = (uint8_t)columns;
    frame->interrupted = false;
    frame->detours = 0;
    frame->changed_stack = false;
}

/* Completes a frame of which an exception saved every register. */
UNSPOOL_INLINE void unspool_frame_at_exception(struct unspool_frame *frame)
{
    unspool_frame_at_call(frame, UNSPOOL_COLUMNS);
    frame->known = UNSPOOL_FIRST_COLUMNS(UNSPOOL_COLUMNS);
    frame->interrupted = true;
}

/* The address that describes a frame. A call can be the last instruction of its function, so a
 * return address stands for the call before it. */
UNSPOOL_INLINE unspool_word unspool_lookup_address(unspool_word pc, bool interrupted)
{
    return unspool_arch_code_address(pc) - !interrupted;
}

UNSPOOL_INLINE enum unspool_stop unspool_frame_get(const struct unspool_frame *frame,
                                                   unsigned column, unspool_word *value)
{
    if (column >= frame->columns)
        return column < UNSPOOL_COLUMNS ? UNSPOOL_NEEDS_FULL_WALK : UNSPOOL_LOST_REGISTER;
    if (!(frame->known >> column & 1))
        return UNSPOOL_LOST_REGISTER;
    *value = frame->reg[column];
    return UNSPOOL_OK;
}

#endif
