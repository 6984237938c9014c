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

/* What is the same for every frame at one place. */
struct rendering {
    size_t own_length;     /* of the frame's line, from its function to the start of its tag */
    size_t covered_length; /* of what the checksum covers of that */
    char text[];           /* those two, then the lines below */
};

/* Text, and what a checksum would cover of it. */
struct pen {
    GString *out, *covered;
    bool in_colour;
};

static void write_text(struct pen *pen, const char *text)
{
    g_string_append(pen->out, text);
    for (; *text; text++) {
        if (report_covers(*text))
            g_string_append_c(pen->covered, *text);
    }
}

static void set_colour(GString *out, bool in_colour, const char *colour)
{
    if (in_colour)
        g_string_append(out, colour);
}

static void write_in(struct pen *pen, const char *colour, const char *text)
{
    set_colour(pen->out, pen->in_colour, colour);
    write_text(pen, text);
    set_colour(pen->out, pen->in_colour, PLAIN);
}

/* As text_put_decimal(). */
static char *put_hex(char *at, uint64_t value, unsigned digits)
{
    for (unsigned i = digits; i-- > 0; value /= 16)
        at[i] = "0123456789abcdef"[value % 16];
    return at + digits;
}

static void write_location(const struct text_printer *self, struct pen *pen,
                           const struct place_level *level)
{
    if (level->file) {
        char line[16] = ":";
        text_put_decimal(line + 1, level->line);
        write_text(pen, " at ");
        write_in(pen, PATH, self->whole_paths ? level->file : text_base_name(level->file));
        write_text(pen, line);
    }
    set_colour(pen->out, pen->in_colour, FAINT);
    write_text(pen, " [");
}

static void close_tag(GString *out, bool in_colour, uint32_t hash)
{
    char end[] = "cccc]";
    put_hex(end, unspool_hash_short(hash), 4);
    g_string_append_len(out, end, sizeof end - 1);
    set_colour(out, in_colour, PLAIN);
}

static void write_below(const struct text_printer *self, struct pen *pen, const struct place *place)
{
    for (const struct place_level *level = place->levels; level < place->levels + place->count;
         level++) {
        if (level > place->levels) {
            g_string_truncate(pen->covered, 0);
            write_text(pen, "       inlined ");
            write_in(pen, FUNCTION, level->function);
            write_location(self, pen, level);
            close_tag(pen->out, pen->in_colour,
                      report_hash(UNSPOOL_HASH_START, pen->covered->str, pen->covered->len));
            g_string_append_c(pen->out, '\n');
        }
        if (level->source)
            g_string_append_printf(pen->out, "%s%12u" PRINTER_SOURCE_MARK "%s%s\n",
                                   pen->in_colour ? FAINT : "", level->line,
                                   pen->in_colour ? PLAIN : "", level->source);
    }
}

static struct rendering *render(const struct text_printer *self, const struct place *place)
{
    g_autoptr(GString) out = g_string_sized_new(256);
    g_autoptr(GString) covered = g_string_sized_new(256);
    struct pen pen = {out, covered, self->in_colour};
    if (place->levels->function) {
        char offset[24];
        g_snprintf(offset, sizeof offset, "+0x%02" PRIx64, place->offset);
        write_text(&pen, " ");
        write_in(&pen, FUNCTION, place->levels->function);
        write_text(&pen, offset);
    }
    write_location(self, &pen, place->levels);
    struct rendering lengths = {out->len, covered->len};
    g_string_append_len(out, covered->str, (gssize)covered->len);
    write_below(self, &pen, place);

    struct rendering *rendering = g_malloc(sizeof *rendering + out->len + 1);
    *rendering = lengths;
    memcpy(rendering->text, out->str, out->len + 1);
    return rendering;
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

static void write_frame(const struct text_printer *self, const struct report_frame *frame,
                        const struct rendering *rendering)
{
    GString *out = self->printer.out;
    char start[40] = "#";
    char *space = text_put_decimal(start + 1, frame->number);
    char *end = put_hex(stpcpy(space, " 0x"), frame->pc, frame->digits);
    char mark[5] = {frame->interrupted ? 'i' : 'r'};
    put_hex(mark + 1, frame->mark, 4);
    g_string_append_len(out, start, end - start);
    g_string_append_len(out, rendering->text, (gssize)rendering->own_length);
    g_string_append_len(out, mark, sizeof mark);

    uint32_t hash = report_hash(UNSPOOL_HASH_START, start, (size_t)(space - start));
    hash = report_hash(hash, space + 1, (size_t)(end - space - 1));
    hash = report_hash(hash, rendering->text + rendering->own_length, rendering->covered_length);
    close_tag(out, self->in_colour, report_hash(hash, mark, sizeof mark));
}

static void print_frame(struct text_printer *self, const struct report_line *line, size_t shown,
                        struct place *place)
{
    GString *out = self->printer.out;
    if (!place->rendered)
        place->rendered = render(self, place);
    const struct rendering *rendering = place->rendered;
    if (shown > line->begin) {
        /* It took too long to arrive, and part of it is out already. */
        copy(&self->printer, line, shown, line->length);
        g_string_append(out, "\n  ");
        indent(self);
    }
    copy(&self->printer, line, shown, line->begin);
    write_frame(self, &line->frame, rendering);
    copy(&self->printer, line, line->end, line->length);
    g_string_append_c(out, '\n');

    const char *below = rendering->text + rendering->own_length + rendering->covered_length;
    for (const char *end; (end = strchr(below, '\n')); below = end + 1) {
        indent(self);
        g_string_append_len(out, below, end + 1 - below);
    }
}

static void print_line(struct printer *printer, const struct report_line *line, size_t shown,
                       const struct verdict *verdict, struct place *place)
{
    struct text_printer *self = (struct text_printer *)printer;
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
        g_string_append_printf(printer->out, "%s     " REPORT_NOTE_MARK "%s%s\n",
                               self->in_colour ? ALARM : "", verdict->problems[i].message,
                               self->in_colour ? PLAIN : "");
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
