/* How the command gives up: one line on standard error, and an exit status. */
#ifndef TOOLS_FAIL_H
#define TOOLS_FAIL_H

#include <glib.h>

enum {
    EXIT_USAGE = 2
};

/* Exits with 1. */
G_NORETURN void fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Exits with EXIT_USAGE. */
G_NORETURN void fail_usage(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Parses a command's options, leaving its name and operands in `*argc` and `*argv`. */
void parse_options(int *argc, char ***argv, const char *operands, const char *summary,
                   const GOptionEntry *options);

#endif
