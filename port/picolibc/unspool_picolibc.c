/* Reports through the put function of picolibc's stdout, below stdio. */
#include <stdio.h>

#include "../libc_failures.h"

void unspool_port_write(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        stdout->put(text[i], stdout);
    if (stdout->flush)
        stdout->flush(stdout);
}

__attribute__((used)) void __assert(const char *expression, const char *file, int line)
{
    unspool_assert_failed(expression, file, line);
}
