/* The system calls that newlib needs from a board with only a console. */
#include <stddef.h>
#include <sys/stat.h>

#include "board.h"

#define SYSTEM_CALL __attribute__((weak, used))

extern char board_heap_start[], board_heap_end[];

SYSTEM_CALL void *__dso_handle;

SYSTEM_CALL int _write(int file, const void *data, size_t length)
{
    (void)file;
    board_write(data, length);
    return (int)length;
}

SYSTEM_CALL void _exit(int status)
{
    board_exit(status);
}

SYSTEM_CALL void *_sbrk(ptrdiff_t increment)
{
    static ptrdiff_t used;
    if (increment > board_heap_end - board_heap_start - used)
        return (void *)-1;
    used += increment;
    return board_heap_start + used - increment;
}

SYSTEM_CALL int _isatty(int file)
{
    (void)file;
    return 1;
}

SYSTEM_CALL int _fstat(int file, struct stat *status)
{
    (void)file;
    status->st_mode = S_IFCHR;
    return 0;
}

SYSTEM_CALL void _fini(void)
{
}

#define UNSUPPORTED(name)                                                                          \
    SYSTEM_CALL int name(void)                                                                     \
    {                                                                                              \
        return -1;                                                                                 \
    }

UNSUPPORTED(_read)
UNSUPPORTED(_close)
UNSUPPORTED(_lseek)
UNSUPPORTED(_kill)
UNSUPPORTED(_getpid)
