/* Copies the log, with each frame as a device with names and lines would have printed it. So the
 * output is a log too, with checksums that are right. */
#include <inttypes.h>
#include <string.h>

#include "../core/hash.h"
#include "printer.h"
#include "text.h"

enum {
    MAX_INDENT = 60
};

#define FUNCTION "\033[1;33m"
#define PATH "\033[32m"
#define FAINT "\033[2m"
#define ALARM "\033[1;31m"
#define PLAIN "\033[0m"

struct text_printer {
    struct printer printer;
    bool in_colour, whole_paths;
    size_t indent; /* the width of what the log puts before a report's lines */
};

/* Text, and the checksum of it without its colours. */
struct pen {
    GString *out;
    bool in_colour;
    uint32_t hash;
};

static void write_plain(struct pen *pen, const char *text, size_t length)
{
    g_string_append_len(pen->out, text, (gssize)length);
    pen->hash = report_hash(pen->hash, text, length);
}

static void write_text(struct pen *pen, const char *text)
{
    write_plain(pen, text, strlen(text));
}

static void set_colour(struct pen *pen, const char *colour)
{
    if (pen->in_colour)
        g_string_append(pen->out, colour);
}

static void write_in(struct pen *pen, const char *colour, const char *text)
{
    set_colour(pen, colour);
    write_text(pen, text);
    set_colour(pen, PLAIN);
}

/* Far cheaper than printf, which would be most of the time for a frame. */
static void write_number(struct pen *pen, uint64_t value, unsigned base, unsigned least_digits)
{
    char digits[20];
    char *at = digits + sizeof digits;
    for (unsigned count = 0; value > 0 || count < least_digits; count++) {
        *--at = "0123456789abcdef"[base == 16 ? value % 16 : value % 10];
        value = base == 16 ? value / 16 : value / 10;
    }
    write_plain(pen, at, (size_t)(digits + sizeof digits - at));
}

static void close_tag(struct pen *pen)
{
    write_number(pen, unspool_hash_short(pen->hash), 16, 4);
    write_text(pen, "]");
    set_colour(pen, PLAIN);
}

static void write_location(const struct text_printer *self, struct pen *pen,
                           const struct place_level *level)
{
    if (!level->file)
        return;
    write_text(pen, " at ");
    write_in(pen, PATH, self->whole_paths ? level->file : text_base_name(level->file));
    write_text(pen, ":");
    write_number(pen, level->line, 10, 1);
}

static void write_function(const struct text_printer *self, struct pen *pen,
                           const struct place *place)
{
    if (place->levels->function) {
        write_text(pen, " ");
        write_in(pen, FUNCTION, place->levels->function);
        write_text(pen, "+0x");
        write_number(pen, place->offset, 16, 2);
    }
    write_location(self, pen, place->levels);
}

/* The lines below a frame's own: inlined calls, and source. */
static char *render_below(const struct text_printer *self, const struct place *place)
{
    struct pen pen = {g_string_new(NULL), self->in_colour, 0};
    for (const struct place_level *level = place->levels; level < place->levels + place->count;
         level++) {
        if (level > place->levels) {
            pen.hash = UNSPOOL_HASH_START;
            write_text(&pen, "       inlined ");
            write_in(&pen, FUNCTION, level->function);
            write_location(self, &pen, level);
            set_colour(&pen, FAINT);
            write_text(&pen, " [");
            close_tag(&pen);
            write_text(&pen, "\n");
        }
        if (level->source) {
            set_colour(&pen, FAINT);
            g_string_append_printf(pen.out, "%12u" PRINTER_SOURCE_MARK, level->line);
            set_colour(&pen, PLAIN);
            g_string_append(pen.out, level->source);
            write_text(&pen, "\n");
        }
    }
    return g_string_free(pen.out, FALSE);
}

static void indent(const struct text_printer *self)
{
    for (size_t i = 0; i < self->indent; i++)
        g_string_append_c(self->printer.out, ' ');
}

static void copy(struct printer *printer, const struct report_line *line, size_t from, size_t to)
{
    if (from < to)
        text_append_printable(printer->out, line->text + from, to - from);
}

static void print_frame(struct text_printer *self, const struct report_line *line, size_t shown,
                        struct place *place)
{
    const struct report_frame *frame = &line->frame;
    struct pen pen = {self->printer.out, self->in_colour, UNSPOOL_HASH_START};
    if (shown > line->begin) {
        /* It took too long to arrive, and part of it is out already. */
        copy(&self->printer, line, shown, line->length);
        write_text(&pen, "\n  ");
        indent(self);
    }
    copy(&self->printer, line, shown, line->begin);
    write_text(&pen, "#");
    write_number(&pen, frame->number, 10, 1);
    write_text(&pen, " 0x");
    write_number(&pen, frame->pc, 16, frame->digits);
    write_function(self, &pen, place);
    set_colour(&pen, FAINT);
    write_text(&pen, frame->interrupted ? " [i" : " [r");
    write_number(&pen, frame->mark, 16, 4);
    close_tag(&pen);
    copy(&self->printer, line, line->end, line->length);
    g_string_append_c(pen.out, '\n');

    if (!place->rendered)
        place->rendered = render_below(self, place);
    for (const char *at = place->rendered, *end; (end = strchr(at, '\n')); at = end + 1) {
        indent(self);
        g_string_append_len(pen.out, at, end + 1 - at);
    }
}

static void print_line(struct printer *printer, const struct report_line *line, size_t shown,
                       const struct verdict *verdict, struct place *place)
{
    struct text_printer *self = (struct text_printer *)printer;
    struct pen pen = {printer->out, self->in_colour, 0};
    if (line && line->kind >= REPORT_IMAGE && line->kind <= REPORT_FRAME)
        self->indent =
            MIN((size_t)MAX(g_utf8_strlen(line->text, (gssize)line->begin), 2) - 2, MAX_INDENT);
    if (place) {
        print_frame(self, line, shown, place);
    } else if (line) {
        copy(printer, line, shown, line->length);
        g_string_append_c(printer->out, '\n');
    }
    for (unsigned i = 0; i < verdict->problem_count; i++) {
        indent(self);
        set_colour(&pen, ALARM);
        write_text(&pen, "     " REPORT_NOTE_MARK);
        write_text(&pen, verdict->problems[i].message);
        set_colour(&pen, PLAIN);
        write_text(&pen, "\n");
    }
    if (verdict->ends_report)
        self->indent = 0;
}

static void print_unfinished(struct printer *printer, const char *text, size_t length)
{
    text_append_printable(printer->out, text, length);
}

struct printer *text_printer_new(GString *out, bool in_colour, bool whole_paths)
{
    struct text_printer *self = g_new(struct text_printer, 1);
    *self = (struct text_printer){
        {out, print_unfinished, print_line, false}, in_colour, whole_paths, 0};
    return &self->printer;
}
