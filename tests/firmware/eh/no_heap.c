/* A heap that traps. */
#include "testing.h"

__attribute__((used)) void *malloc(size_t size)
{
    (void)size;
    print("malloc was called\n");
    board_exit(4);
}

__attribute__((used)) void free(void *block)
{
    (void)block;
    print("free was called\n");
    board_exit(4);
}
