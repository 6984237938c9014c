#include "report_check.h"

#include <inttypes.h>
#include <string.h>

#include "../core/hash.h"

enum {
    MARK_BLOCK = 32,
    KNOWN_MARKS = 1 << 13
};

#define IMAGE_FORMAT "%s 0x%08" PRIx64 " id %08" PRIx32
#define IMAGE_FIELDS(image) (image)->format, (image)->base, (image)->id

/* The likeliest first. */
static const char *const formats[] = {"packed", "eh_frame", "exidx", "ia64", "none"};

enum origin {
    ORIGIN_UNKNOWN,
    ORIGIN_DOUBTED, /* unknown, and the reader has been told */
    ORIGIN_THIS_ELF,
    ORIGIN_OTHER
};

struct report {
    bool is_open;
    enum report_kind stage; /* of the last line that had a right checksum */
    enum origin origin;
    const struct report_image *image; /* one of the ELF's, once a line has matched it */
    unsigned next_frame, stop;
    uint64_t last_pc;
};

struct report_check {
    const struct elf_file *elf;
    const struct engine *engine;
    const struct elf_symbol *table;
    struct report_image images[G_N_ELEMENTS(formats)]; /* all that the ELF could print */
    unsigned image_count;
    struct report report;
    struct known_mark {
        const struct report_image *image;
        uint64_t block;
        uint32_t mark;
    } marks[KNOWN_MARKS];
};

struct report_check *report_check_new(const struct elf_file *elf, const struct engine *engine)
{
    struct report_check *check = g_new0(struct report_check, 1);
    check->elf = elf;
    check->engine = engine;
    check->table = elf_file_symbol(elf, "unspool_table");
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        struct report_image *image = &check->images[check->image_count];
        g_strlcpy(image->format, formats[i], sizeof image->format);
        check->image_count += engine->identify(elf, formats[i], &image->base, &image->id);
    }
    return check;
}

void report_check_free(struct report_check *check)
{
    g_free(check);
}

bool report_check_is_open(const struct report_check *check)
{
    return check->report.is_open;
}

const char *report_check_stop_text(const struct report_check *check, unsigned stop)
{
    const char *text = check->engine->stop_text(stop);
    return *text ? text : "a reason that this version does not know";
}

G_GNUC_PRINTF(3, 4)
static void add_problem(struct verdict *verdict, enum problem_kind kind, const char *format, ...)
{
    g_assert(verdict->problem_count < G_N_ELEMENTS(verdict->problems));
    struct problem *problem = &verdict->problems[verdict->problem_count++];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(problem->message, sizeof problem->message, format, arguments);
    va_end(arguments);
    problem->kind = kind;
}

static void clear(struct verdict *verdict)
{
    verdict->is_in_report = verdict->ends_report = verdict->may_decode = false;
    verdict->problem_count = 0;
}

/* ---- Is it this ELF? ---- */

/* Without a table there is nothing to hash, and every build has the same id. */
static bool tells_builds_apart(const struct report_image *image)
{
    return image->id != 0 && image->id != UNSPOOL_HASH_START;
}

/* The identity to show for the ELF: in the log's own format, if it has such a table. */
static const struct report_image *shown_image(const struct report_check *check, const char *format)
{
    const struct report_image *shown = NULL;
    for (const struct report_image *each = check->images; each < check->images + check->image_count;
         each++) {
        if (each->base != 0 && (!shown || strcmp(each->format, format) == 0))
            shown = each;
    }
    return shown ? shown : check->images;
}

static void check_image(struct report_check *check, const struct report_line *line,
                        struct verdict *verdict)
{
    struct report *report = &check->report;
    const struct report_image *given = &line->image;
    report->origin = ORIGIN_OTHER;
    if (line->version != REPORT_VERSION) {
        add_problem(verdict, PROBLEM_REFUSED,
                    "the report is of version %u; decode it with the unspool of its firmware",
                    line->version);
        return;
    }
    for (unsigned i = 0; i < check->image_count; i++) {
        const struct report_image *own = &check->images[i];
        if (strcmp(own->format, given->format) == 0 && own->base == given->base &&
            own->id == given->id) {
            report->image = own;
            report->origin = tells_builds_apart(own) ? ORIGIN_THIS_ELF : ORIGIN_UNKNOWN;
            return;
        }
    }
    add_problem(verdict, PROBLEM_REFUSED,
                "wrong ELF: the report is from " IMAGE_FORMAT ", but the ELF is " IMAGE_FORMAT,
                IMAGE_FIELDS(given), IMAGE_FIELDS(shown_image(check, given->format)));
}

/* Whether the ELF knows all that the device hashed. The table may have been packed in a copy. */
static bool has_block(const struct report_check *check, uint64_t address)
{
    uint64_t block = address - address % MARK_BLOCK;
    const struct elf_section *section = elf_file_section_at(check->elf, block);
    const struct elf_symbol *table = check->table;
    return section && section->is_code && section->address + section->size - block >= MARK_BLOCK &&
           !(table && block < table->address + table->size && table->address < block + MARK_BLOCK);
}

static uint32_t mark_of(struct report_check *check, const struct report_image *image,
                        uint64_t address)
{
    uint64_t block = address / MARK_BLOCK;
    struct known_mark *known = &check->marks[block % KNOWN_MARKS];
    if (known->image != image || known->block != block)
        *known = (struct known_mark){
            image, block, unspool_hash_short(check->engine->hash_code(image->id, address))};
    return known->mark;
}

/* Whether the frame's mark is one that `image` gives. If that proves anything, notes it. */
static bool has_mark_of(struct report_check *check, const struct report_image *image,
                        const struct report_frame *frame, uint64_t address)
{
    /* Where the device could not read the code, the mark is that of the id alone. */
    bool is_bare = frame->mark == unspool_hash_short(image->id);
    if (!is_bare && frame->mark != mark_of(check, image, address))
        return false;
    if (!is_bare || tells_builds_apart(image)) {
        check->report.origin = ORIGIN_THIS_ELF;
        check->report.image = image;
    }
    return true;
}

static void check_mark(struct report_check *check, const struct report_frame *frame,
                       struct verdict *verdict)
{
    struct report *report = &check->report;
    uint64_t address = frame->pc - !frame->interrupted;
    const struct report_image *known = report->image;
    for (const struct report_image *each = check->images; each < check->images + check->image_count;
         each++) {
        if ((!known || each == known) && has_mark_of(check, each, frame, address))
            return;
    }
    if (!has_block(check, address))
        return;

    const struct report_image *own = known ? known : shown_image(check, "");
    if (known && strcmp(known->format, "packed") == 0) {
        /* That id is the hash of all the code, so the ELF is right. */
        add_problem(verdict, PROBLEM_CHANGED_CODE,
                    "the code here was changed in memory: overwritten, or a breakpoint");
        return;
    }
    report->origin = ORIGIN_OTHER;
    add_problem(verdict, PROBLEM_REFUSED,
                "wrong ELF: the report's code at 0x%08" PRIx64 " has mark %04x, but in the ELF, "
                "which is " IMAGE_FORMAT ", it has %04x",
                frame->pc, frame->mark, IMAGE_FIELDS(own), mark_of(check, own, address));
}

static void check_frame(struct report_check *check, const struct report_frame *frame,
                        struct verdict *verdict)
{
    struct report *report = &check->report;
    if (report->origin != ORIGIN_OTHER)
        check_mark(check, frame, verdict);
    if (report->origin == ORIGIN_UNKNOWN) {
        add_problem(verdict, PROBLEM_UNCHECKED, "nothing so far shows that this is the right ELF");
        report->origin = ORIGIN_DOUBTED;
    }
    verdict->may_decode = report->origin != ORIGIN_OTHER;
    report->next_frame = frame->number + 1;
    report->last_pc = frame->pc;
}

/* ---- Is it all there? ---- */

static bool goes_on(const struct report *report, const struct report_line *line)
{
    switch (line->kind) {
    case REPORT_HEADLINE:
        return false;
    case REPORT_IMAGE:
    case REPORT_COUNT:
        return report->stage < line->kind;
    case REPORT_FRAME:
        /* Some consoles repeat a line. */
        return report->stage < REPORT_COUNT && (line->frame.number >= report->next_frame ||
                                                (line->frame.number + 1 == report->next_frame &&
                                                 line->frame.pc == report->last_pc));
    default:
        return true;
    }
}

bool report_check_end_before(struct report_check *check, const struct report_line *next,
                             struct verdict *verdict)
{
    struct report *report = &check->report;
    if (!report->is_open || (next && goes_on(report, next)))
        return false;
    clear(verdict);
    verdict->is_in_report = verdict->ends_report = true;
    if (report->stage == REPORT_COUNT)
        add_problem(verdict, PROBLEM_LOST, "the last line is lost or damaged; it said: %s",
                    report_check_stop_text(check, report->stop));
    else if (report->stage >= REPORT_HEADLINE)
        add_problem(verdict, PROBLEM_LOST, "the rest of the report is lost or damaged");
    report->is_open = false;
    return true;
}

static void expect_frame(const struct report *report, unsigned number, struct verdict *verdict)
{
    if (report->stage < REPORT_IMAGE)
        add_problem(verdict, PROBLEM_LOST, "the image line is lost or damaged");
    if (number == report->next_frame + 1)
        add_problem(verdict, PROBLEM_LOST, "frame %u is lost or damaged", report->next_frame);
    else if (number > report->next_frame)
        add_problem(verdict, PROBLEM_LOST, "frames %u to %u are lost or damaged",
                    report->next_frame, number - 1);
}

static void check_last_line(struct report_check *check, const struct report_line *line,
                            struct verdict *verdict)
{
    const struct report *report = &check->report;
    const char *reason = report_check_stop_text(check, report->stop);
    if (report->stage != REPORT_COUNT)
        add_problem(verdict, PROBLEM_LOST,
                    "the count of frames is lost or damaged, and perhaps the last frames too");
    else if (report->origin != ORIGIN_OTHER && !report_line_says(line, reason))
        add_problem(verdict, PROBLEM_DAMAGED, "this line is damaged; it said: %s", reason);
    verdict->ends_report = true;
}

void report_check_line(struct report_check *check, const struct report_line *line,
                       struct verdict *verdict)
{
    struct report *report = &check->report;
    enum report_kind kind = line->kind;
    clear(verdict);
    bool opens = kind == REPORT_DAMAGED || kind == REPORT_HEADLINE || kind == REPORT_IMAGE ||
                 kind == REPORT_FRAME || kind == REPORT_COUNT;
    if (kind == REPORT_TEXT || kind == REPORT_NOTE || !(report->is_open || opens))
        return;
    if (!report->is_open)
        *report = (struct report){.is_open = true};
    verdict->is_in_report = true;
    if (opens && kind > REPORT_HEADLINE && report->stage < REPORT_HEADLINE)
        add_problem(verdict, PROBLEM_LOST, "the report's first line is lost or damaged");

    if (kind == REPORT_LAST || (kind == REPORT_SUSPECT && report->stage == REPORT_COUNT)) {
        check_last_line(check, line, verdict);
    } else if (kind == REPORT_DAMAGED || kind == REPORT_SUSPECT) {
        add_problem(verdict, PROBLEM_DAMAGED, "this line is damaged");
    } else if (kind == REPORT_IMAGE) {
        check_image(check, line, verdict);
    } else if (kind == REPORT_FRAME) {
        expect_frame(report, line->frame.number, verdict);
        check_frame(check, &line->frame, verdict);
    } else if (kind == REPORT_COUNT) {
        expect_frame(report, line->count, verdict);
        report->stop = line->stop;
    }
    if (opens && kind != REPORT_DAMAGED)
        report->stage = kind;
    report->is_open = !verdict->ends_report;
}
