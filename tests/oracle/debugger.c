/* The second run, through QEMU's GDB stub. Requests go out together, since each wait is slow. */
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "../../tools/fail.h"
#include "oracle.h"

enum {
    MOST_BYTES = 2000, /* that one reply can hold */
    PATIENCE_SECONDS = 30
};

static GPid qemu;
static uint64_t breakpoint;
static FILE *requests, *replies;

G_GNUC_PRINTF(1, 2) static void request(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    unsigned sum = 0;
    for (const char *at = text; *at; at++)
        sum += (unsigned char)*at;
    fprintf(requests, "$%s#%02x", text, sum % 256);
}

/* Valid until the next one. */
static const char *reply(void)
{
    static char *text;
    static size_t room;
    fflush(requests);
    if (getdelim(&text, &room, '#', replies) <= 0 || !strchr(text, '$') || !strchr(text, '#'))
        fail("the second run did not reach 0x%" G_GINT64_MODIFIER "x", breakpoint);
    return strchr(text, '$') + 1;
}

void debugger_start(void)
{
    int ends[2];
    struct timeval patience = {PATIENCE_SECONDS, 0};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        fail("cannot make a socket pair");
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    /* One instruction at a time, so that interrupts strike where they did in the first run. */
    const char *arguments[] = {"-S",   "-singlestep", "-chardev", "socket,id=gdb,fd=3",
                               "-gdb", "chardev:gdb", NULL};
    qemu = start_qemu(arguments, ends[1]);
    requests = fdopen(dup(ends[0]), "w");
    replies = fdopen(ends[0], "r");
}

void debugger_run_to(unspool_word address)
{
    if (breakpoint)
        request("z1,%" G_GINT64_MODIFIER "x,2", breakpoint);
    breakpoint = address;
    request("Z1,%" G_GINT64_MODIFIER "x,2", breakpoint);
    request("c");
    const char *text;
    while (*(text = reply()) == 'O')
        continue;
    if (*text != 'T')
        fail("the second run ended with %s", text);
}

void debugger_read(unspool_word address, uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += MOST_BYTES)
        request("m%" G_GINT64_MODIFIER "x,%zx", (uint64_t)address + done,
                MIN(size - done, MOST_BYTES));
    for (size_t done = 0; done < size;) {
        const char *text = reply();
        if (*text == 'E')
            fail("cannot read the stack at 0x%" G_GINT64_MODIFIER "x", (uint64_t)address);
        for (; *text != '#'; text += 2)
            bytes[done++] =
                (uint8_t)(g_ascii_xdigit_value(text[0]) << 4 | g_ascii_xdigit_value(text[1]));
    }
}

void debugger_stop(void)
{
    stop_qemu(qemu);
}
