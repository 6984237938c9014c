#include "fail.h"

#include <stdio.h>
#include <stdlib.h>

static void complain(const char *format, va_list arguments)
{
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    /* File and symbol names must not drive the terminal. */
    g_autofree char *message = g_utf8_make_valid(raw, -1);
    fflush(stdout);
    fputs("unspool: ", stderr);
    for (const char *at = message; *at; at = g_utf8_next_char(at)) {
        if (g_unichar_iscntrl(g_utf8_get_char(at)))
            fputc('?', stderr);
        else
            fwrite(at, 1, (size_t)(g_utf8_next_char(at) - at), stderr);
    }
    fputc('\n', stderr);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    exit(EXIT_USAGE);
}

void parse_options(int *argc, char ***argv, const char *operands, const char *summary,
                   const GOptionEntry *options)
{
    g_autofree char *name = g_strconcat("unspool ", (*argv)[0], NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(operands);
    g_autoptr(GError) error = NULL;
    g_set_prgname(name);
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse(context, argc, argv, &error))
        fail_usage("%s; see `%s --help`", error->message, name);
}
