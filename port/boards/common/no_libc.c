/* The port of firmware without a libc, and the two functions that compilers call regardless. */
#include <unspool.h>

#include "board.h"

__attribute__((weak, used)) void unspool_port_write(const char *text, size_t length)
{
    board_write(text, length);
}

__attribute__((weak, used)) void unspool_port_halt(void)
{
    board_exit(1);
}

__attribute__((weak, used)) void *memset(void *to, int value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile char *)to)[i] = (char)value;
    return to;
}

__attribute__((weak, used)) void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}
