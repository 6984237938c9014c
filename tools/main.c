#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "../include/unspool.h"
#include "commands.h"
#include "fail.h"

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"pack", pack_command, "fill the table that UNSPOOL_TABLE reserved in an ELF"},
    {"decode", decode_command, "add names, lines and inlined calls to the reports in a log"},
    {"check", check_command, "list the code that cannot be unwound, and why"},
};

static void print_help(void)
{
    puts("Usage: unspool COMMAND [OPTION...] ELF [FILE]\n\nCommands:");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printf("  %-8s%s\n", commands[i].name, commands[i].summary);
    puts("\n`unspool COMMAND --help` describes a command; `unspool --version` gives the version.\n"
         "The exit status is 0 for success, 1 for a failure, and 2 for a wrong command line.");
}

static int run(int argc, char **argv)
{
    if (argc < 2)
        fail_usage("no command given; see `unspool --help`");
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_help();
        return 0;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("unspool " UNSPOOL_VERSION);
        return 0;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    }
    fail_usage("unknown command '%s'; see `unspool --help`", argv[1]);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    int status = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write the output");
    return status;
}
