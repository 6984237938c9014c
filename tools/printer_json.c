/* One JSON object a line: a report when it ends, or a line of other text at once. */
#include <inttypes.h>
#include <string.h>

#include "json.h"
#include "printer.h"
#include "text.h"

enum {
    MAX_LINES = 4096 /* in one object; a longer report goes on in the next */
};

static const char *const problem_names[] = {
    [PROBLEM_DAMAGED] = "damaged",     [PROBLEM_LOST] = "lost",
    [PROBLEM_UNCHECKED] = "unchecked", [PROBLEM_CHANGED_CODE] = "changed-code",
    [PROBLEM_REFUSED] = "refused",
};

struct json_printer {
    struct printer printer;
    const struct report_check *check;
    cJSON *report, *registers, *problems;
    GString *frames; /* as text, since each place is rendered once */
    unsigned lines;
};

static void emit(struct printer *printer, cJSON *object)
{
    g_autofree char *text = cJSON_PrintUnformatted(object);
    g_string_append_c(g_string_append(printer->out, text), '\n');
    cJSON_Delete(object);
}

/* cJSON would print it as a double, and scan it back to check. */
static cJSON *number_or_null(bool is_known, unsigned value)
{
    char digits[16] = "";
    text_put_decimal(digits, value);
    return is_known ? cJSON_CreateRaw(digits) : cJSON_CreateNull();
}

/* The part of a line between two places, without the spaces around it. */
static char *excerpt(const struct report_line *line, size_t from, size_t to)
{
    GString *text = g_string_new(NULL);
    text_append_printable(text, line->text + from, to - MIN(from, to));
    g_string_replace(text, "\u00a0", " ", 0); /* as web pages keep spaces apart */
    return g_strstrip(g_string_free(text, FALSE));
}

static void add_level(cJSON *object, const struct place_level *level)
{
    cJSON_AddItemToObjectCS(object, "function", json_string_or_null(level->function));
    cJSON_AddItemToObjectCS(object, "file", json_string_or_null(level->file));
    cJSON_AddItemToObjectCS(object, "line", number_or_null(level->file, level->line));
    cJSON_AddItemToObjectCS(object, "source", json_string_or_null(level->source));
}

/* All of a frame but its number. */
static char *render(const struct report_frame *frame, const struct place *place)
{
    static const struct place_level unknown;
    const struct place_level *outermost = place ? place->levels : &unknown;
    cJSON *object = cJSON_CreateObject();
    json_add_address(object, "pc", frame->pc);
    cJSON_AddBoolToObject(object, "interrupted", frame->interrupted);
    add_level(object, outermost);
    cJSON_AddItemToObjectCS(
        object, "offset", number_or_null(outermost->function, place ? (unsigned)place->offset : 0));
    cJSON *inlined = cJSON_AddArrayToObject(object, "inlined");
    for (unsigned i = 1; place && i < place->count; i++) {
        cJSON *call = cJSON_CreateObject();
        add_level(call, &place->levels[i]);
        cJSON_AddItemToArray(inlined, call);
    }
    char *text = cJSON_PrintUnformatted(object);
    cJSON_Delete(object);
    return text;
}

static void add_frame(struct json_printer *self, const struct report_frame *frame,
                      struct place *place)
{
    g_autofree char *refused = place ? NULL : render(frame, NULL);
    if (place && !place->rendered)
        place->rendered = render(frame, place);
    char start[32] = ",{\"number\":";
    char *end = text_put_decimal(start + strlen(start), frame->number);
    *end++ = ',';
    size_t skipped = self->frames->len == 0;
    g_string_append_len(self->frames, start + skipped, end - start - (gssize)skipped);
    g_string_append(self->frames, (place ? (char *)place->rendered : refused) + 1);
}

static void add_registers(struct json_printer *self, const struct report_line *line)
{
    g_autofree char *text = excerpt(line, line->begin, line->tag);
    char *rest = text;
    for (char *name = NULL, *word; (word = strtok_r(NULL, " \t", &rest)); name = word) {
        if (name && g_str_has_prefix(word, "0x"))
            cJSON_AddStringToObject(self->registers, name, word);
    }
}

static void set(struct json_printer *self, const char *key, cJSON *value)
{
    cJSON_ReplaceItemInObjectCaseSensitive(self->report, key, value);
}

static void set_image(struct json_printer *self, const struct report_image *given)
{
    char id[9];
    cJSON *image = cJSON_CreateObject();
    cJSON_AddStringToObject(image, "format", given->format);
    json_add_address(image, "base", given->base);
    g_snprintf(id, sizeof id, "%08" PRIx32, given->id);
    cJSON_AddStringToObject(image, "id", id);
    set(self, "image", image);
}

static void open_report(struct json_printer *self)
{
    self->lines = 0;
    self->report = cJSON_CreateObject();
    cJSON_AddStringToObject(self->report, "type", "report");
    cJSON_AddNullToObject(self->report, "headline");
    self->registers = cJSON_AddObjectToObject(self->report, "registers");
    cJSON_AddNullToObject(self->report, "image");
    self->frames = g_string_sized_new(4096);
    cJSON_AddNullToObject(self->report, "stop");
    cJSON_AddNullToObject(self->report, "reason");
    self->problems = cJSON_AddArrayToObject(self->report, "problems");
}

static void close_report(struct json_printer *self)
{
    GString *out = self->printer.out;
    emit(&self->printer, g_steal_pointer(&self->report));
    g_string_append(g_string_truncate(out, out->len - strlen("}\n")), ",\"frames\":[");
    g_string_append(g_string_append_len(out, self->frames->str, (gssize)self->frames->len), "]}\n");
    g_string_free(self->frames, TRUE);
}

static void add_line(struct json_printer *self, const struct report_line *line, struct place *place)
{
    if (line->kind == REPORT_HEADLINE) {
        g_autofree char *text = excerpt(line, line->begin + strlen("unspool:"), line->tag);
        set(self, "headline", cJSON_CreateString(text));
    } else if (line->kind == REPORT_DETAIL) {
        add_registers(self, line);
    } else if (line->kind == REPORT_IMAGE && line->version == REPORT_VERSION) {
        set_image(self, &line->image);
    } else if (line->kind == REPORT_FRAME) {
        add_frame(self, &line->frame, place);
    } else if (line->kind == REPORT_COUNT) {
        set(self, "stop", number_or_null(true, line->stop));
        set(self, "reason", cJSON_CreateString(report_check_stop_text(self->check, line->stop)));
    }
}

static void add_problem(struct json_printer *self, const struct problem *problem,
                        const struct report_line *line)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "kind", problem_names[problem->kind]);
    cJSON_AddStringToObject(object, "message", problem->message);
    if (line && problem->kind == PROBLEM_DAMAGED) {
        g_autofree char *text = excerpt(line, 0, line->length);
        cJSON_AddStringToObject(object, "text", text);
    }
    cJSON_AddItemToArray(self->problems, object);
}

static void print_text(struct printer *printer, const char *text, size_t length)
{
    g_autoptr(GString) printable = g_string_new(NULL);
    text_append_printable(printable, text, length);
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "type", "text");
    cJSON_AddStringToObject(object, "text", printable->str);
    emit(printer, object);
}

static void print_line(struct printer *printer, const struct report_line *line, size_t shown,
                       const struct verdict *verdict, struct place *place)
{
    struct json_printer *self = (struct json_printer *)printer;
    if (!verdict->is_in_report) {
        print_text(printer, line->text + shown, line->length - shown);
        return;
    }
    if (!self->report)
        open_report(self);
    if (line)
        add_line(self, line, place);
    for (unsigned i = 0; i < verdict->problem_count; i++)
        add_problem(self, &verdict->problems[i], line);
    if (verdict->ends_report || ++self->lines == MAX_LINES)
        close_report(self);
}

struct printer *json_printer_new(GString *out, const struct report_check *check)
{
    cJSON_InitHooks(&(cJSON_Hooks){g_malloc, g_free});
    struct json_printer *self = g_new0(struct json_printer, 1);
    self->printer = (struct printer){out, print_text, print_line, true};
    self->check = check;
    return &self->printer;
}
