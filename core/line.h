/* Writes the lines of a report, each closed by its checksum. docs/formats.md fixes the format. */
#ifndef UNSPOOL_LINE_H
#define UNSPOOL_LINE_H

#include "arch.h"

enum {
    UNSPOOL_LINE_BUFFER = 64,
    UNSPOOL_TEXT_LIMIT = 200 /* for each string from the firmware */
};

struct unspool_line {
    uint32_t hash;
    unsigned length;
    char buffer[UNSPOOL_LINE_BUFFER];
};

void unspool_line_open(struct unspool_line *line);

/* Control characters become '?', so that no text can end a line or forge another. */
void unspool_line_put(struct unspool_line *line, char character);

/* In `format`: %s is a string; %u an unsigned; %a an unspool_word in hexadecimal, at full width,
 * with 0x; %2, %4 and %8 a uint32_t in at least that many hexadecimal digits. */
void unspool_line_print(struct unspool_line *line, const char *format, ...);

/* Ends the line with " [checksum]"; or, in a tag that the caller has opened, "checksum]". */
void unspool_line_seal(struct unspool_line *line);
void unspool_line_close_tag(struct unspool_line *line);

/* Ends the line as it is, and writes it out. */
void unspool_line_end(struct unspool_line *line);

/* Text number `index` of a list of strings that an empty one ends; past the end, that one. */
const char *unspool_nth_text(const char *list, unsigned index);

#endif
