#include "log_input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "fail.h"

enum {
    ESCAPE = 0x1b
};

struct log_input *log_open(const char *path)
{
    struct log_input *log = g_new0(struct log_input, 1);
    bool is_standard = strcmp(path, "-") == 0;
    log->name = is_standard ? "the standard input" : path;
    log->descriptor = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_NOCTTY);
    if (log->descriptor < 0)
        fail("cannot open %s: %s", path, g_strerror(errno));
    log->is_terminal = isatty(log->descriptor);
    log->line = g_string_new(NULL);
    return log;
}

void log_close(struct log_input *log)
{
    if (log->descriptor != STDIN_FILENO)
        close(log->descriptor);
    g_string_free(log->line, TRUE);
    g_free(log);
}

/* Whether the byte belongs to an escape sequence that has begun. */
static bool continues_sequence(struct log_input *log, unsigned char byte)
{
    if (log->state == LOG_AFTER_ESCAPE) {
        log->state = byte == '[' || byte == '(' ? LOG_IN_SEQUENCE : LOG_IN_TEXT;
        if (log->state == LOG_IN_TEXT)
            g_string_append_c(log->line, ESCAPE);
        return log->state == LOG_IN_SEQUENCE;
    }
    if (byte < ' ' || byte >= '@')
        log->state = LOG_IN_TEXT;
    return byte >= ' ' && byte < 0x7f;
}

static void take_text(struct log_input *log)
{
    size_t from = log->at - 1;
    size_t end = MIN(log->end, from + LOG_LINE_LIMIT - log->line->len);
    size_t at = log->at;
    while (at < end && (unsigned char)log->chunk[at] >= ' ')
        at++;
    g_string_append_len(log->line, log->chunk + from, (gssize)(at - from));
    log->at = at;
    log->after_return = false;
}

enum log_event log_next(struct log_input *log)
{
    while (log->at < log->end) {
        if (log->line->len >= LOG_LINE_LIMIT)
            return LOG_LONG_LINE;
        unsigned char byte = (unsigned char)log->chunk[log->at++];
        if (byte == '\0' || (log->state != LOG_IN_TEXT && continues_sequence(log, byte)))
            continue;
        if (byte == ESCAPE) {
            log->state = LOG_AFTER_ESCAPE;
        } else if (byte == '\r') {
            if (log->line->len > 0) {
                log->after_return = true;
                return LOG_LINE;
            }
        } else if (byte == '\n') {
            if (!log->after_return)
                return LOG_LINE;
            log->after_return = false;
        } else {
            take_text(log);
        }
    }
    return LOG_EMPTY;
}

bool log_wait(const struct log_input *log, int milliseconds)
{
    struct pollfd request = {log->descriptor, POLLIN, 0};
    return poll(&request, 1, milliseconds) != 0;
}

bool log_read(struct log_input *log)
{
    ssize_t count;
    while ((count = read(log->descriptor, log->chunk, sizeof log->chunk)) < 0) {
        if (errno == EIO && log->is_terminal)
            return false; /* it has hung up */
        if (errno != EINTR && errno != EAGAIN)
            fail("cannot read %s: %s", log->name, g_strerror(errno));
        log_wait(log, -1);
    }
    log->at = 0;
    log->end = (size_t)count;
    return count > 0;
}
