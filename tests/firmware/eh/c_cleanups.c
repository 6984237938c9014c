/* A frame with a cleanup, in C. It needs -fexceptions. */
#include "testing.h"

void note(int digit);

static void leave(const int *digit)
{
    note(*digit);
}

FRAME void call_in_c(void (*function)(void), int digit)
{
    __attribute__((cleanup(leave))) int noted = digit;
    function();
}
