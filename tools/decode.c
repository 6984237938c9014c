/* unspool decode: reads (log_input, report_line), verifies (report_check), looks up (places) and
 * prints (printer). */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "fail.h"
#include "log_input.h"
#include "printer.h"

enum {
    /* How long an unfinished line is held back if it may be part of a report. */
    PATIENCE_MILLISECONDS = 1000,
    /* After so many lines of other text, the rest of a report is no longer waited for. */
    PATIENCE_LINES = 8,
    OUTPUT_CHUNK = 64 * 1024
};

struct decoder {
    const struct elf_file *elf;
    struct report_check *check;
    struct places *places;
    struct printer *printer;
    const struct place *last_place; /* until a line of a report that is not about this frame */
    size_t shown;                   /* of the unfinished line */
    unsigned other_lines;           /* since the last that was part of a report */
    char *first_refusal;
};

static void flush(struct decoder *decoder)
{
    GString *out = decoder->printer->out;
    if (fwrite(out->str, 1, out->len, stdout) != out->len || fflush(stdout) != 0)
        fail("cannot write the output: %s", g_strerror(errno));
    g_string_truncate(out, 0);
}

static bool is_source_of(const struct place *place, const struct report_line *line)
{
    if (!memchr(line->text, PRINTER_SOURCE_MARK[1], line->length))
        return false;
    for (const struct place_level *level = place->levels; level < place->levels + place->count;
         level++) {
        g_autofree char *shown = level->source ? g_strdup_printf("%u" PRINTER_SOURCE_MARK "%s",
                                                                 level->line, level->source)
                                               : NULL;
        if (shown && report_line_says(line, shown))
            return true;
    }
    return false;
}

/* Whether the device or an earlier run said what this run says itself. */
static bool is_repetition(const struct decoder *decoder, const struct report_line *line)
{
    const struct place *place = decoder->last_place;
    if (line->kind == REPORT_INLINED)
        return place && place->count > 1;
    return line->kind == REPORT_NOTE || (place && is_source_of(place, line));
}

static void end_report_before(struct decoder *decoder, const struct report_line *next)
{
    struct verdict verdict;
    if (!report_check_end_before(decoder->check, next, &verdict))
        return;
    decoder->last_place = NULL;
    /* What is out of the next line cannot be taken back, so that line starts again. */
    if (decoder->shown > 0 && verdict.problem_count > 0 && !decoder->printer->wants_whole_lines) {
        g_string_append_c(decoder->printer->out, '\n');
        decoder->shown = 0;
    }
    decoder->printer->line(decoder->printer, NULL, 0, &verdict, NULL);
}

static void take_line(struct decoder *decoder, const struct report_line *line)
{
    if (is_repetition(decoder, line)) {
        struct report_line rest = {.text = line->text, .length = line->length};
        if (decoder->shown > 0)
            decoder->printer->line(decoder->printer, &rest, decoder->shown, &(struct verdict){0},
                                   NULL);
        return;
    }
    struct verdict verdict;
    end_report_before(decoder, line);
    report_check_line(decoder->check, line, &verdict);

    struct place *place = NULL;
    if (verdict.may_decode)
        place = places_find(decoder->places, line->frame.pc, line->frame.interrupted);
    if (verdict.is_in_report)
        decoder->last_place = place;
    decoder->other_lines = verdict.is_in_report ? 0 : decoder->other_lines + 1;
    /* The device may know a name that the ELF has been stripped of. */
    if (place && !place->levels->function && !place->levels->file)
        place = NULL;
    decoder->printer->line(decoder->printer, line, decoder->shown, &verdict, place);

    for (unsigned i = 0; i < verdict.problem_count && !decoder->first_refusal; i++) {
        if (verdict.problems[i].kind == PROBLEM_REFUSED)
            decoder->first_refusal = g_strdup(verdict.problems[i].message);
    }
}

static void take_lines(struct decoder *decoder, GString *text)
{
    size_t at = 0;
    do {
        struct report_line line;
        report_line_read(text->str + at, text->len - at, 2 * decoder->elf->word_size, &line);
        size_t shown = decoder->shown;
        decoder->shown = MIN(shown, line.length);
        take_line(decoder, &line);
        decoder->shown = shown - MIN(shown, line.length);
        at += line.length;
    } while (at < text->len);
    g_string_truncate(text, 0);
    if (decoder->printer->out->len >= OUTPUT_CHUNK)
        flush(decoder);
}

/* Shows the unfinished line as far as `end`, but not half a character. */
static void show_unfinished(struct decoder *decoder, const GString *text, size_t end)
{
    const char *last = g_utf8_find_prev_char(text->str, text->str + end);
    if (last && g_utf8_get_char_validated(last, text->str + end - last) == (gunichar)-2)
        end = (size_t)(last - text->str);
    if (end > decoder->shown) {
        decoder->printer->unfinished(decoder->printer, text->str + decoder->shown,
                                     end - decoder->shown);
        decoder->shown = end;
    }
    flush(decoder);
}

/* Before waiting for input, shows all there is, such as a prompt. */
static void catch_up(struct decoder *decoder, const struct log_input *log)
{
    const GString *text = log->line;
    flush(decoder);
    if (text->len == decoder->shown || decoder->printer->wants_whole_lines)
        return;
    bool may_be_report =
        (report_check_is_open(decoder->check) && decoder->other_lines < PATIENCE_LINES) ||
        report_line_may_become_frame(text->str, text->len);
    if (!may_be_report || !log_wait(log, PATIENCE_MILLISECONDS))
        show_unfinished(decoder, text, text->len);
}

static void decode_log(struct decoder *decoder, const char *path)
{
    struct log_input *log = log_open(path);
    while (log_read(log)) {
        for (enum log_event event; (event = log_next(log)) != LOG_EMPTY;) {
            if (event == LOG_LINE) {
                take_lines(decoder, log->line);
                continue;
            }
            show_unfinished(decoder, log->line, LOG_LINE_LIMIT / 2);
            size_t dropped = MIN(decoder->shown, LOG_LINE_LIMIT / 2);
            g_string_erase(log->line, 0, (gssize)dropped);
            decoder->shown -= dropped;
        }
        if (!log_wait(log, 0))
            catch_up(decoder, log);
    }
    if (log->line->len > 0)
        take_lines(decoder, log->line);
    end_report_before(decoder, NULL);
    flush(decoder);
    log_close(log);
}

static bool wants_colour(const char *when)
{
    if (!when || strcmp(when, "auto") == 0) {
        const char *refusal = g_getenv("NO_COLOR");
        return isatty(STDOUT_FILENO) && !(refusal && *refusal) &&
               g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    }
    if (strcmp(when, "always") != 0 && strcmp(when, "never") != 0)
        fail_usage("--color takes auto, always or never, not '%s'", when);
    return strcmp(when, "always") == 0;
}

int decode_command(int argc, char **argv)
{
    gboolean json = FALSE;
    gboolean whole_paths = FALSE;
    gboolean with_source = TRUE;
    g_autofree char *colour = NULL;
    g_auto(GStrv) folders = NULL;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Write one JSON object a line", NULL},
        {"color", 0, 0, G_OPTION_ARG_STRING, &colour, "auto (the default), always or never",
         "WHEN"},
        {"paths", 0, 0, G_OPTION_ARG_NONE, &whole_paths, "Show each file's whole path", NULL},
        {"source", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &folders,
         "Look for source files under FOLDER first", "FOLDER"},
        {"no-source", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &with_source,
         "Read no source files", NULL},
        G_OPTION_ENTRY_NULL};
    parse_options(&argc, &argv, "ELF [LOG...]",
                  "Copies logs, or the standard input, adding names, lines and inlined calls to "
                  "the reports in them.",
                  options);
    if (argc < 2)
        fail_usage("decode needs the firmware's ELF; see `unspool decode --help`");
    bool in_colour = wants_colour(colour);

    struct decoder decoder = {.elf = elf_file_open(argv[1])};
    decoder.check = report_check_new(decoder.elf, engine_load(decoder.elf));
    if (decoder.elf->symbols->len == 0)
        fail("%s has no symbols; name the ELF as it was before stripping", argv[1]);
    decoder.places = places_new(decoder.elf, with_source, folders);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree struct printer *printer =
        json ? json_printer_new(out, decoder.check) : text_printer_new(out, in_colour, whole_paths);
    decoder.printer = printer;

    for (int i = 2; i < MAX(argc, 3); i++)
        decode_log(&decoder, i < argc ? argv[i] : "-");
    if (decoder.first_refusal)
        fail("%s: %s", argv[1], decoder.first_refusal);
    places_free(decoder.places);
    report_check_free(decoder.check);
    return 0;
}
