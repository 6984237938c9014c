#include "line.h"

#include <stdarg.h>

#include "hash.h"

void unspool_line_open(struct unspool_line *line)
{
    line->hash = UNSPOOL_HASH_START;
    line->length = 0;
}

void unspool_line_put(struct unspool_line *line, char character)
{
    uint8_t byte = (uint8_t)character;
    if (byte < ' ' || byte == 0x7f)
        byte = '?';
    /* Terminals and Markdown add and drop spaces and backslashes, and re-encode all but ASCII. */
    if (byte != ' ' && byte != '\\' && byte < 0x80)
        line->hash = unspool_hash(line->hash, byte);
    line->buffer[line->length++] = (char)byte;
    if (line->length == UNSPOOL_LINE_BUFFER) {
        unspool_port_write(line->buffer, UNSPOOL_LINE_BUFFER);
        line->length = 0;
    }
}

static void put_hex(struct unspool_line *line, unspool_word value, unsigned digits)
{
    while (digits < 2 * UNSPOOL_WORD && value >> 4 * digits != 0)
        digits++;
    while (digits-- > 0) {
        unsigned digit = value >> 4 * digits & 15;
        unspool_line_put(line, (char)(digit < 10 ? '0' + digit : 'a' + digit - 10));
    }
}

static void put_decimal(struct unspool_line *line, unsigned value)
{
    char digits[10];
    unsigned count = 0;
    do {
        digits[count++] = (char)('0' + value % 10);
        value /= 10;
    } while (value != 0);
    while (count > 0)
        unspool_line_put(line, digits[--count]);
}

static void put_text(struct unspool_line *line, const char *text)
{
    for (unsigned i = 0; text && text[i]; i++) {
        if (i >= UNSPOOL_TEXT_LIMIT + 3)
            break;
        unspool_line_put(line, (char)(i < UNSPOOL_TEXT_LIMIT ? text[i] : '.'));
    }
}

void unspool_line_print(struct unspool_line *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (*format != '%') {
            unspool_line_put(line, *format);
        } else if (*++format == 's') {
            put_text(line, va_arg(arguments, const char *));
        } else if (*format == 'u') {
            put_decimal(line, va_arg(arguments, unsigned));
        } else if (*format == 'a') {
            put_text(line, "0x");
            put_hex(line, va_arg(arguments, unspool_word), 2 * UNSPOOL_WORD);
        } else {
            put_hex(line, va_arg(arguments, uint32_t), (unsigned)(*format - '0'));
        }
    }
    va_end(arguments);
}

void unspool_line_end(struct unspool_line *line)
{
    line->buffer[line->length] = '\n';
    unspool_port_write(line->buffer, line->length + 1);
    unspool_line_open(line);
}

void unspool_line_close_tag(struct unspool_line *line)
{
    unspool_line_print(line, "%4]", unspool_hash_short(line->hash));
    unspool_line_end(line);
}

void unspool_line_seal(struct unspool_line *line)
{
    put_text(line, " [");
    unspool_line_close_tag(line);
}
