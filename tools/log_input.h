/* Cuts a file or a live stream into lines, in constant memory. A line ends with CR, LF or both.
 * Colour and cursor codes and NULs are left out. */
#ifndef TOOLS_LOG_INPUT_H
#define TOOLS_LOG_INPUT_H

#include <glib.h>
#include <stdbool.h>

enum {
    LOG_CHUNK = 64 * 1024,
    /* Of a longer line, only the last half of this is searched for a report. */
    LOG_LINE_LIMIT = 8 * 1024
};

enum log_event {
    LOG_LINE,
    LOG_LONG_LINE, /* the caller must take text from the front of `line` */
    LOG_EMPTY      /* `line` is unfinished, and log_read() must bring more */
};

struct log_input {
    const char *name;
    int descriptor;
    bool is_terminal;
    GString *line; /* the caller empties it */
    enum {
        LOG_IN_TEXT,
        LOG_AFTER_ESCAPE,
        LOG_IN_SEQUENCE
    } state;
    bool after_return;
    size_t at, end;
    char chunk[LOG_CHUNK];
};

/* "-" is the standard input. Fails if the file cannot be opened. */
struct log_input *log_open(const char *path);
void log_close(struct log_input *log);

enum log_event log_next(struct log_input *log);

/* Whether log_read() has something to say within the time. */
bool log_wait(const struct log_input *log, int milliseconds);

/* False at the end. */
bool log_read(struct log_input *log);

#endif
