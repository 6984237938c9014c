/* Traces from inside libc, and from its own failures. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scenario_main.h"

static int compare(const void *left, const void *right)
{
    trace_both_ways();
    board_exit(left == right);
}

FRAME void in_qsort(void)
{
    int values[] = {3, 1, 2};
    qsort(values, 3, sizeof values[0], compare);
    STAY();
}

FRAME void in_memcpy(void)
{
    static char buffer[64];
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    copy(buffer, board_unmapped, sizeof buffer);
    STAY();
}

FRAME void in_printf(void)
{
    const char *volatile text = board_unmapped;
    printf("%s %d\n", text, sink);
    STAY();
}

FRAME void failed_assert(void)
{
    assert(sink == 42);
    STAY();
}

FRAME void aborts(void)
{
    if (sink == 0)
        abort();
    STAY();
}

/* A report must not need what may be broken or locked. */
#ifdef TRAP_STDIO_AND_HEAP
#define TRAP(name)                                                                                 \
    void __wrap_##name(void)                                                                       \
    {                                                                                              \
        board_exit(9);                                                                             \
    }
TRAP(malloc)
TRAP(_malloc_r)
TRAP(vfprintf)
TRAP(_vfiprintf_r)
TRAP(__sinit)
#endif
