/* Reads the names and lines of a packed table. No read leaves the table, whatever it holds. */
#ifndef UNSPOOL_SYMBOLS_H
#define UNSPOOL_SYMBOLS_H

#include "packed.h"
#include "symbols_format.h"

struct unspool_line;

/* A place in one part of the table. */
struct unspool_part {
    unspool_word at, end; /* `at` never passes `end`, which is that of the table */
    unspool_word start;
};

#define UNSPOOL_PART(part, field) UNSPOOL_PACKED_FIELD(unspool_packed_part, (part)->start, field)

/* Code that runs once a frame of a report, or less, is built for size. */
#define UNSPOOL_SMALL __attribute__((cold))

/* `field` is UNSPOOL_NAMES or UNSPOOL_LINES. False if the firmware has no such part; otherwise its
 * header can be read, and the next thing to do is to seek. */
#define UNSPOOL_NAMES offsetof(struct unspool_packed_header, names)
#define UNSPOOL_LINES offsetof(struct unspool_packed_header, lines)
bool unspool_part_open(struct unspool_part *part, size_t field);

/* Moves to `offset` in the part, or else to the end, and reads a number. */
unspool_word unspool_part_number_at(struct unspool_part *part, unspool_word offset);

/* At the end, 0. */
unspool_word unspool_part_number(struct unspool_part *part);

UNSPOOL_INLINE unspool_word unspool_least(unspool_word a, unspool_word b)
{
    return a < b ? a : b;
}

/* Passes each character of a text to `put`. */
UNSPOOL_INLINE void unspool_spell(uint32_t text, void (*put)(void *context, char character),
                                  void *context)
{
    struct unspool_part part;
    if (text == 0 || !unspool_part_open(&part, UNSPOOL_NAMES))
        return;
    unspool_word pair_count = unspool_part_number_at(&part, UNSPOOL_PART(&part, side));
    unspool_word pairs = part.at;
    unspool_word count = unspool_part_number_at(&part, text);
    unspool_word at = part.at;
    if (pair_count > (part.end - pairs) / 2 || count > part.end - at)
        return;

    uint8_t waiting[UNSPOOL_PAIR_DEPTH];
    unsigned depth = 0;
    unspool_word end = at + count;
    for (unsigned left = UNSPOOL_TEXT_MAX; left > 0 && (depth > 0 || at != end); left--) {
        unsigned code = depth > 0 ? waiting[--depth] : unspool_load8(at++);
        while (code < pair_count && depth < UNSPOOL_PAIR_DEPTH) {
            waiting[depth++] = unspool_load8(pairs + 2 * code + 1);
            code = unspool_load8(pairs + 2 * code);
        }
        put(context, (char)(UNSPOOL_CODE_SUM - code));
    }
}

/* The packed reader's `describe`. The host prints no reports. */
#ifdef UNSPOOL_SNAPSHOT
#define unspool_packed_describe NULL
#else
unsigned unspool_packed_describe(struct unspool_line *line, unspool_word pc, unspool_word address,
                                 unsigned level);
#endif

#endif
