#include "scenario_main.h"

enum {
    MAX_FRAMES = 32
};

/* The link defines these. */
void scenario(uintptr_t variant);
extern const char variant[];

volatile int sink;
_Alignas(4096) char task_stack[4096];

FRAME void trace_both_ways(void)
{
    static uintptr_t pcs[MAX_FRAMES];
    for (volatile int round = 0; round < 2; round++) {
        enum unspool_stop why;
        size_t count = unspool_backtrace(pcs, MAX_FRAMES, &why);
        print_trace("trace", why, pcs, count);
    }
    unspool_print_backtrace();
    STAY();
}

int main(void)
{
    void (*volatile chosen)(uintptr_t) = scenario;
    const char *volatile argument = variant;
    chosen((uintptr_t)argument);
    STAY();
    return 0;
}
