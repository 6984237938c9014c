/* Finds the lines of a report in the lines of a log: docs/report-format.md. It knows no ELF, and
 * nothing of the lines before. */
#ifndef TOOLS_REPORT_LINE_H
#define TOOLS_REPORT_LINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REPORT_VERSION 1

/* How `decode` begins what it has to say itself. */
#define REPORT_NOTE_MARK "!! decode: "

enum report_kind {
    REPORT_TEXT, /* not from a report */
    REPORT_DAMAGED,
    REPORT_SUSPECT, /* damaged if it comes within a report, and otherwise text */
    REPORT_NOTE,    /* from an earlier run of `decode` */
    REPORT_INTERRUPTED,
    /* From here to REPORT_COUNT, the checksum is right. */
    REPORT_HEADLINE,
    REPORT_DETAIL, /* registers, or a kind that a later version adds */
    REPORT_IMAGE,
    REPORT_FRAME,
    REPORT_INLINED,
    REPORT_COUNT,
    REPORT_LAST
};

struct report_image {
    char format[16];
    uint64_t base;
    uint32_t id;
};

struct report_frame {
    unsigned number;
    uint64_t pc;
    unsigned digits; /* of the pc */
    bool interrupted;
    uint16_t mark;
};

struct report_line {
    enum report_kind kind;
    const char *text;
    size_t length;
    size_t begin, tag, end; /* the report's own part, and where its tag starts */

    unsigned version; /* of REPORT_IMAGE; `image` is set only for REPORT_VERSION */
    struct report_image image;
    struct report_frame frame;
    unsigned count, stop; /* of REPORT_COUNT */
};

/* Reads at most LOG_LINE_LIMIT bytes. Where a newline was lost between two lines of a report,
 * `line->length` covers only the first. Addresses have `digits` digits, unless they clearly differ.
 */
void report_line_read(const char *text, size_t length, unsigned digits, struct report_line *line);

/* Whether more text could make a frame of what is there so far. */
bool report_line_may_become_frame(const char *text, size_t length);

/* Whether the line holds `words`, apart from what no checksum covers. */
bool report_line_says(const struct report_line *line, const char *words);

/* Whether checksums cover the character. */
static inline bool report_covers(char character)
{
    return character > ' ' && character < 0x7f && character != '\\';
}

/* Continues a line's checksum over characters that it covers. */
uint32_t report_hash(uint32_t hash, const char *covered, size_t length);

#endif
