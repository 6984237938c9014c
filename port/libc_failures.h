/* What newlib and picolibc have in common. Included once, by the port's one source file. */
#ifndef UNSPOOL_LIBC_FAILURES_H
#define UNSPOOL_LIBC_FAILURES_H

#include <assert.h>
#include <stdlib.h>
#include <unistd.h>

#include "../include/unspool.h"

/* `used`, because link-time optimisation does not see the calls from libc or from the compiler. */

__attribute__((weak, used)) void unspool_port_halt(void)
{
    _exit(EXIT_FAILURE);
}

__attribute__((used)) void __assert_func(const char *file, int line, const char *function,
                                         const char *expression)
{
    (void)function;
    unspool_assert_failed(expression, file, line);
}

__attribute__((used)) void abort(void)
{
    unspool_panic("abort");
}

#endif
