/* What picolibc needs from a board with only a console. */
#include <picolibc.h>
#include <picotls.h>
#include <stdio.h>

#include "board.h"

extern char __tls_base[];

static int put(char character, FILE *file)
{
    (void)file;
    board_write(&character, 1);
    return (unsigned char)character;
}

static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
__attribute__((used)) FILE *const stdin = &console, *const stdout = &console,
                                  *const stderr = &console;
__attribute__((weak, used)) void *__dso_handle;

__attribute__((used)) void _exit(int status)
{
    board_exit(status);
}

__attribute__((constructor(101))) static void use_thread_local_storage(void)
{
    _set_tls(__tls_base);
}
