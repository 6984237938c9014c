/* An exception that nothing catches, thrown under newlib's qsort(). */
#include <exception>
#include <stdlib.h>

#include "testing.h"

struct Timeout : std::exception {
    const char *what() const noexcept override
    {
        return "no reply";
    }
};

extern "C" FRAME void thrower()
{
    throw Timeout();
}

extern "C" FRAME int compare(const void *, const void *)
{
    thrower();
    return 0;
}

int main()
{
    int values[] = {2, 1};
    qsort(values, 2, sizeof *values, compare);
    return 0;
}
