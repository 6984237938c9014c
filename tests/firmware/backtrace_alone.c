/* Firmware that links no report code. */
#include "testing.h"

FRAME void handler(void)
{
    uintptr_t pcs[8];
    enum unspool_stop why;
    size_t count = unspool_backtrace(pcs, 8, &why);
    print_trace("trace", why, pcs, count);
}

int main(void)
{
    board_interrupt(handler);
    STAY();
    return 0;
}
