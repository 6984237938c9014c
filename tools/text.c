#include "text.h"

#include <stdbool.h>
#include <string.h>

enum {
    CONTROL_PICTURES = 0x2400,
    REPLACEMENT = 0xfffd
};

/* These would make a terminal show the rest of a line in another order. */
static bool changes_direction(gunichar character)
{
    return (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

void text_append_printable(GString *to, const char *text, size_t length)
{
    size_t plain = 0;
    while (plain < length && g_ascii_isprint(text[plain]))
        plain++;
    g_string_append_len(to, text, (gssize)plain);
    if (plain == length)
        return;

    g_autofree char *rest = g_utf8_make_valid(text + plain, (gssize)(length - plain));
    for (const char *at = rest; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character != '\t' && (g_unichar_iscntrl(character) || changes_direction(character)))
            character = character < ' ' ? CONTROL_PICTURES + character : REPLACEMENT;
        g_string_append_unichar(to, character);
    }
}

char *text_name(const char *text)
{
    GString *name = g_string_new(NULL);
    text_append_printable(name, text, strlen(text));
    g_strdelimit(name->str, "\t", ' ');
    if (name->len > TEXT_NAME_LIMIT) {
        const size_t half = TEXT_NAME_LIMIT / 2 - 4;
        gssize from = g_utf8_find_prev_char(name->str, name->str + half) - name->str;
        gssize to = g_utf8_find_next_char(name->str + name->len - half, NULL) - name->str;
        g_string_insert(g_string_erase(name, from, to - from), from, "...");
    }
    return g_string_free(name, FALSE);
}

const char *text_base_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

char *text_put_decimal(char *at, unsigned value)
{
    if (value >= 10)
        at = text_put_decimal(at, value / 10);
    *at = (char)('0' + value % 10);
    return at + 1;
}
