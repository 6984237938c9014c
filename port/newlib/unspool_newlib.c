/* Reports through newlib's _write(), below stdio's locks and buffers. */
#include "../libc_failures.h"

/* The firmware's own system call; newlib declares it only to itself. */
int _write(int file, const void *data, size_t length);

void unspool_port_write(const char *text, size_t length)
{
    while (length > 0) {
        int written = _write(STDERR_FILENO, text, length);
        if (written <= 0)
            return;
        text += written;
        length -= (size_t)written;
    }
}

__attribute__((used)) void __assert(const char *file, int line, const char *expression)
{
    unspool_assert_failed(expression, file, line);
}
