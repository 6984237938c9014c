/* Reads the names and lines of a packed table. No read leaves the table, whatever it holds. */
#ifndef UNSPOOL_SYMBOLS_H
#define UNSPOOL_SYMBOLS_H

#include "bytes.h"
#include "packed.h"
#include "symbols_format.h"

struct unspool_line;

#define UNSPOOL_PART(part, field) UNSPOOL_PACKED_FIELD(unspool_packed_part, (part)->at, field)

/* Code that runs once a frame of a report, or less, is built for size. */
#define UNSPOOL_SMALL __attribute__((cold))

/* Gives all from the start of a part, whose header is there to be read, to the end of the table.
 * `field` is UNSPOOL_NAMES or UNSPOOL_LINES. False if the firmware has no such part. */
#define UNSPOOL_NAMES offsetof(struct unspool_packed_header, names)
#define UNSPOOL_LINES offsetof(struct unspool_packed_header, lines)
bool unspool_open_part(size_t field, struct unspool_bytes *part);

/* Moves `bytes` to `offset` in the part; past the end, to the end. */
void unspool_seek(struct unspool_bytes *bytes, const struct unspool_bytes *part,
                  unspool_word offset);

/* Passes each character of a text to `put`. */
UNSPOOL_INLINE void unspool_spell(uint32_t text, void (*put)(void *context, char character),
                                  void *context)
{
    struct unspool_bytes part;
    struct unspool_bytes bytes;
    if (text == 0 || !unspool_open_part(UNSPOOL_NAMES, &part))
        return;
    unspool_seek(&bytes, &part, UNSPOOL_PART(&part, side));
    unspool_word pairs = bytes.at;
    unspool_word pair_count = (bytes.end - pairs) / 2;
    unspool_seek(&bytes, &part, text);
    unspool_word count = unspool_read_leb(&bytes, false);

    uint8_t waiting[UNSPOOL_PAIR_DEPTH];
    unsigned depth = 0;
    for (unsigned length = 0; length < UNSPOOL_TEXT_MAX; length++) {
        if (depth == 0 && (count-- == 0 || bytes.at >= bytes.end))
            return;
        uint8_t byte = depth > 0 ? waiting[--depth] : unspool_load8(bytes.at++);
        for (unspool_word pair; (pair = (uint8_t)(byte - UNSPOOL_FIRST_PAIR)) < UNSPOOL_PAIRS;) {
            if (pair >= pair_count || unspool_load8(pairs + 2 * pair) == byte ||
                depth == UNSPOOL_PAIR_DEPTH)
                break;
            byte = unspool_load8(pairs + 2 * pair);
            waiting[depth++] = unspool_load8(pairs + 2 * pair + 1);
        }
        put(context, (char)byte);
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
