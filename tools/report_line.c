#include "report_line.h"

#include <glib.h>
#include <string.h>

#include "../core/hash.h"
#include "log_input.h"

enum {
    PLAIN_TAG = sizeof "[cccc]" - 1,
    FRAME_TAG = sizeof "[rmmmmcccc]" - 1,
    CHECKSUM = sizeof "cccc]" - 1,
    /* These bound the time for a line, and the chance that a wrong checksum passes. */
    MAX_TAGS = 64,
    MAX_TRIES = 24
};

/* Only the bytes that checksums cover, so that it does not matter what became of the others. */
struct squeezed {
    size_t length;
    unsigned tags_tried;
    char bytes[LOG_LINE_LIMIT + 1];
    uint16_t places[LOG_LINE_LIMIT + 1]; /* in the log's line */
};

/* Indexes into the squeezed bytes. */
struct sealed {
    size_t begin, tag, end;
};

uint32_t report_hash(uint32_t hash, const char *covered, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = unspool_hash(hash, (uint8_t)covered[i]);
    return hash;
}

static void squeeze(const char *text, size_t length, struct squeezed *line)
{
    size_t count = 0;
    for (size_t i = 0, end = MIN(length, LOG_LINE_LIMIT); i < end; i++) {
        char character = text[i];
        line->bytes[count] = character;
        line->places[count] = (uint16_t)i;
        count += report_covers(character);
    }
    line->bytes[count] = '\0';
    line->length = count;
    line->tags_tried = 0;
}

/* ---- Each of these moves `*at` past what it reads ---- */

static bool read_word(const char **at, const char *word)
{
    size_t length = strlen(word);
    if (**at != *word || strncmp(*at, word, length) != 0)
        return false;
    *at += length;
    return true;
}

static bool read_decimal(const char **at, size_t digits, unsigned *value)
{
    *value = 0;
    for (size_t i = 0; i < digits; i++)
        *value = *value * 10 + (unsigned)(*(*at)++ - '0');
    return digits > 0 && digits < 10;
}

static size_t count_digits(const char *at)
{
    size_t count = 0;
    while (g_ascii_isdigit(at[count]))
        count++;
    return count;
}

static bool is_hex(char character)
{
    return g_ascii_isxdigit(character) && !g_ascii_isupper(character);
}

static unsigned count_hex(const char *at)
{
    unsigned count = 0;
    while (count < 16 && is_hex(at[count]))
        count++;
    return count;
}

static uint64_t read_hex(const char **at, unsigned digits)
{
    uint64_t value = 0;
    for (; digits > 0; digits--, ++*at)
        value = value << 4 | (uint64_t)(**at <= '9' ? **at - '0' : **at - 'a' + 10);
    return value;
}

/* "#120x" starts frame 12. */
static bool read_frame_start(const char **at, unsigned *number)
{
    if (!read_word(at, "#"))
        return false;
    size_t digits = count_digits(*at);
    return digits > 1 && read_decimal(at, digits - 1, number) && read_word(at, "0x");
}

/* ---- Checksums ---- */

static bool starts_frame(const char *at)
{
    unsigned number;
    return read_frame_start(&at, &number) && count_hex(at) >= 7;
}

/* The length of the tag that ends just before `end`, or 0. */
static size_t tag_before(const struct squeezed *line, size_t end)
{
    const char *after = line->bytes + end;
    if (end < PLAIN_TAG || after[-1] != ']')
        return 0;
    if (after[-PLAIN_TAG] == '[' && count_hex(after - PLAIN_TAG + 1) == 4)
        return PLAIN_TAG;
    const char *tag = after - MIN(end, FRAME_TAG);
    bool is_frame = tag[0] == '[' && (tag[1] == 'r' || tag[1] == 'i') && count_hex(tag + 2) == 8;
    return is_frame ? FRAME_TAG : 0;
}

typedef bool start_test(const struct squeezed *line, size_t index);

static bool is_frame_start(const struct squeezed *line, size_t index)
{
    return line->bytes[index] == '#' && starts_frame(line->bytes + index);
}

static bool is_keyword(const struct squeezed *line, size_t index)
{
    const char *at = line->bytes + index;
    return read_word(&at, "unspool:") || read_word(&at, "imagev") || read_word(&at, "frames") ||
           read_word(&at, "inlined");
}

static bool is_word_start(const struct squeezed *line, size_t index)
{
    return g_ascii_islower(line->bytes[index]) &&
           (index == 0 || line->places[index] > line->places[index - 1] + 1 ||
            !g_ascii_isalnum(line->bytes[index - 1]));
}

/* Only the checksum can tell where the log's own prefix ends. */
static inline bool find_begin(const struct squeezed *line, start_test *may_start,
                              struct sealed *found)
{
    size_t covered = found->end - CHECKSUM;
    const char *digits = line->bytes + covered;
    uint64_t checksum = read_hex(&digits, 4);
    for (size_t at = found->tag, tries = 0; at-- > 0 && tries < MAX_TRIES;) {
        if (!may_start(line, at))
            continue;
        tries++;
        found->begin = at;
        if (unspool_hash_short(report_hash(UNSPOOL_HASH_START, line->bytes + at, covered - at)) ==
            checksum)
            return true;
    }
    return false;
}

/* From the back, so that a message which quotes a report stays a message. */
static bool find_last_sealed(struct squeezed *line, size_t limit, struct sealed *found)
{
    for (size_t end = limit; end >= PLAIN_TAG && line->tags_tried < MAX_TAGS; end--) {
        size_t tag = tag_before(line, end);
        if (tag == 0)
            continue;
        line->tags_tried++;
        struct sealed candidate = {0, end - tag, end};
        if (tag == FRAME_TAG ? find_begin(line, is_frame_start, &candidate)
                             : find_begin(line, is_keyword, &candidate) ||
                                   find_begin(line, is_word_start, &candidate)) {
            *found = candidate;
            return true;
        }
    }
    return false;
}

/* ---- The kinds of line ---- */

static enum report_kind read_frame(const char *at, const char *tag, unsigned digits,
                                   struct report_frame *frame)
{
    read_frame_start(&at, &frame->number);
    /* With the spaces gone, a name such as "add" runs on from the address. */
    unsigned found = count_hex(at);
    if (found < 8)
        return REPORT_DAMAGED;
    frame->digits = found < 16 ? 8 : at + 16 == tag ? 16 : digits;
    frame->pc = read_hex(&at, frame->digits);
    frame->interrupted = tag[1] == 'i';
    tag += 2;
    frame->mark = (uint16_t)read_hex(&tag, 4);
    return REPORT_FRAME;
}

static enum report_kind read_image(const char *at, struct report_line *line)
{
    if (!read_decimal(&at, count_digits(at), &line->version))
        return REPORT_DETAIL;
    if (line->version != REPORT_VERSION)
        return REPORT_IMAGE;
    const char *base = strstr(at, "0x");
    if (!base)
        return REPORT_DAMAGED;
    g_strlcpy(line->image.format, at, MIN(sizeof line->image.format, (size_t)(base - at) + 1));
    at = base + 2;
    line->image.base = read_hex(&at, count_hex(at));
    if (!read_word(&at, "id") || count_hex(at) < 8)
        return REPORT_DAMAGED;
    line->image.id = (uint32_t)read_hex(&at, 8);
    return REPORT_IMAGE;
}

static enum report_kind read_sealed(const char *at, struct report_line *line)
{
    if (read_word(&at, "unspool:"))
        return REPORT_HEADLINE;
    if (read_word(&at, "inlined"))
        return REPORT_INLINED;
    if (read_word(&at, "imagev"))
        return read_image(at, line);
    bool is_count = read_word(&at, "frames") && read_decimal(&at, count_digits(at), &line->count) &&
                    read_word(&at, "stop") && read_decimal(&at, count_digits(at), &line->stop);
    return is_count ? REPORT_COUNT : REPORT_DETAIL;
}

/* Whether there is a tag, with at most one character lost or changed. */
static bool has_broken_tag(const char *bytes)
{
    for (const char *at = bytes; *at; at++) {
        unsigned hex = count_hex(at);
        if (hex >= 3 && hex <= 5 && (at[hex] == ']' || (at > bytes && at[-1] == '[')))
            return true;
        if (at[0] == '[' && strnlen(at, PLAIN_TAG) == PLAIN_TAG && at[PLAIN_TAG - 1] == ']')
            return true;
        at += hex > 0 ? hex - 1 : 0;
    }
    return false;
}

static enum report_kind judge_unsealed(const struct squeezed *line)
{
    const char *bytes = line->bytes;
    bool has_frame_start = false;
    bool has_plain_tag = false;
    for (size_t at = 0; at < line->length; at++) {
        size_t tag = tag_before(line, at + 1);
        if (tag == FRAME_TAG)
            return REPORT_DAMAGED;
        has_plain_tag |= tag == PLAIN_TAG && at > PLAIN_TAG;
        has_frame_start |= starts_frame(bytes + at);
    }
    const char *name = strstr(bytes, "unspool:");
    if (name) {
        read_word(&name, "unspool:");
        if (read_word(&name, "complete") || read_word(&name, "stopped:"))
            return REPORT_LAST;
        return has_broken_tag(name) ? REPORT_DAMAGED : REPORT_SUSPECT;
    }
    if (strstr(bytes, "--interrupted--"))
        return REPORT_INTERRUPTED;

    static const char *const signs[] = {"0x", "frames", "stop", "inlined"};
    const char *sign = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(signs) && !sign; i++)
        sign = strstr(bytes, signs[i]);
    bool ends_with_tag = has_plain_tag && tag_before(line, line->length) > 0;
    return has_frame_start || (sign && has_broken_tag(sign)) ||
                   (ends_with_tag && strstr(bytes, "at"))
               ? REPORT_SUSPECT
               : REPORT_TEXT;
}

void report_line_read(const char *text, size_t length, unsigned digits, struct report_line *line)
{
    struct squeezed squeezed;
    struct sealed first = {0};
    squeeze(text, length, &squeezed);
    *line = (struct report_line){.text = text, .length = length, .tag = length, .end = length};

    unsigned count = 0;
    for (size_t limit = squeezed.length; find_last_sealed(&squeezed, limit, &first); count++)
        limit = first.begin;
    if (count == 0) {
        const char *name = memmem(text, length, "unspool:", strlen("unspool:"));
        line->begin = name ? (size_t)(name - text) : 0;
        bool is_note = memmem(text, length, REPORT_NOTE_MARK, strlen(REPORT_NOTE_MARK));
        line->kind = is_note ? REPORT_NOTE : judge_unsealed(&squeezed);
        return;
    }

    const char *bytes = squeezed.bytes;
    line->begin = squeezed.places[first.begin];
    line->tag = squeezed.places[first.tag];
    line->tag -= text[line->tag - 1] == '\\'; /* as Markdown escapes a bracket */
    line->end = squeezed.places[first.end - 1] + 1U;
    if (count > 1 || strstr(bytes + first.end, "unspool:"))
        line->length = line->end;
    line->kind = first.end - first.tag == FRAME_TAG
                     ? read_frame(bytes + first.begin, bytes + first.tag, digits, &line->frame)
                     : read_sealed(bytes + first.begin, line);
}

bool report_line_may_become_frame(const char *text, size_t length)
{
    const char *sign = memrchr(text, '#', length);
    return sign && (sign + 1 == text + length || g_ascii_isdigit(sign[1]));
}

bool report_line_says(const struct report_line *line, const char *words)
{
    struct squeezed whole;
    struct squeezed part;
    squeeze(line->text, line->length, &whole);
    squeeze(words, strlen(words), &part);
    return strstr(whole.bytes, part.bytes);
}
