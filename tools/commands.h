/* The subcommands. Each gets its own name as argv[0], and returns the exit status. */
#ifndef TOOLS_COMMANDS_H
#define TOOLS_COMMANDS_H

int pack_command(int argc, char **argv);
int decode_command(int argc, char **argv);
int check_command(int argc, char **argv);

#endif
