/* A shape is a common rule in the form that restores registers fastest:
 *
 *     CFA = base register + size;   for each move:  cursor[to] = word at (CFA + from);   sp = CFA
 *
 * A linker's table is decoded to one frame by frame; the packed table holds them ready. */
#ifndef UNSPOOL_SHAPE_H
#define UNSPOOL_SHAPE_H

#include "rule.h"

/* The preserved columns that position-independent code overwrites, and reloads after each call. */
#ifndef UNSPOOL_RELOADED
#define UNSPOOL_RELOADED 0U
#endif

struct unspool_move {
    uint16_t to; /* in bytes from the cursor's pc, so that the pc's move is 0. It comes last. */
    int16_t from;
};

enum {
    UNSPOOL_PRESERVED_COLUMNS = 64 - __builtin_clzll(UNSPOOL_PRESERVED),
    UNSPOOL_SHAPE_COLUMNS = UNSPOOL_FLOATS ? UNSPOOL_RESTORED_COLUMNS : UNSPOOL_PRESERVED_COLUMNS,
    UNSPOOL_FLOAT_SIZE = 8,
    UNSPOOL_FLOAT_WORDS = UNSPOOL_FLOAT_SIZE / UNSPOOL_WORD_SIZE,
    /* Neither sp nor the link register has one. */
    UNSPOOL_MAX_MOVES = UNSPOOL_PRESERVED_COLUMNS - 2 + UNSPOOL_FLOATS * UNSPOOL_FLOAT_WORDS
};

struct unspool_shape {
    uint16_t size;
    uint16_t depth;     /* of the lowest slot under the CFA; 0 if the rule has no shape */
    uint8_t base;       /* as a move's `to` */
    uint8_t short_at;   /* the first of the moves that a search for a handler needs, in bytes */
    uint16_t arguments; /* the bytes pushed for the call, which a landing pad expects popped */
    struct unspool_move moves[UNSPOOL_MAX_MOVES];
};

/* Where a floating-point register starts, from the place of either of its halves. */
UNSPOOL_INLINE unspool_word unspool_float_offset(unspool_place place)
{
    return unspool_place_offset(place) & -(unspool_word)UNSPOOL_FLOAT_SLOT_ALIGN;
}

/* Nobody relies on such a column after a call, so losing it does not stop a resume. */
UNSPOOL_INLINE void unspool_keep_reloaded(struct unspool_rule *rule)
{
    for (unsigned left = UNSPOOL_RELOADED; left != 0; left &= left - 1) {
        unspool_place *place = &rule->place[__builtin_ctz(left)];
        *place = *place == UNSPOOL_UNDEFINED ? UNSPOOL_SAME : *place;
    }
}

/* From a rule of at least the preserved columns. Sets all but `arguments`. False if it has no
 * shape. */
bool unspool_shape_from_rule(const struct unspool_rule *rule, struct unspool_shape *shape);

#endif
