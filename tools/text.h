/* Makes text from a log or an ELF fit to be shown. */
#ifndef TOOLS_TEXT_H
#define TOOLS_TEXT_H

#include <glib.h>

enum {
    TEXT_NAME_LIMIT = 1000 /* bytes of a function's name or a file's path */
};

/* Appends valid UTF-8 in which each control character but tab has become a visible stand-in. The
 * stand-ins are not ASCII, so they leave a report line's checksum as it is. */
void text_append_printable(GString *to, const char *text, size_t length);

/* A printable copy, with "..." in place of the middle if it would pass TEXT_NAME_LIMIT. */
char *text_name(const char *text);

/* What follows the last slash of either kind, since an ELF may have been built on Windows. */
const char *text_base_name(const char *path);

/* Adds no NUL, and returns the end. printf would be most of the time that a frame takes. */
char *text_put_decimal(char *at, unsigned value);

#endif
