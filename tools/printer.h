/* The forms of `decode`'s output. A printer appends to `out`, which its caller writes. */
#ifndef TOOLS_PRINTER_H
#define TOOLS_PRINTER_H

#include "places.h"
#include "report_check.h"

struct printer {
    GString *out;

    /* Text that cannot wait for the end of its line. */
    void (*unfinished)(struct printer *printer, const char *text, size_t length);

    /* A line, of which unfinished() has had `shown` bytes. `place` is for a frame that may be
     * decoded. With a NULL `line`, only the verdict. */
    void (*line)(struct printer *printer, const struct report_line *line, size_t shown,
                 const struct verdict *verdict, struct place *place);

    bool wants_whole_lines; /* unless they are too long to keep */
};

/* Between a line's number and its source. */
#define PRINTER_SOURCE_MARK " | "

/* Free them with g_free(). */
struct printer *text_printer_new(GString *out, bool in_colour, bool whole_paths);
struct printer *json_printer_new(GString *out, const struct report_check *check);

#endif
