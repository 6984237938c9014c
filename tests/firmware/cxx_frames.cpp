/* C++ frames in a trace, and a throw that libgcc carries. */
extern "C" {
#include "scenario_main.h"
}

struct Guard {
    ~Guard()
    {
        sink = sink + 1;
    }
};

static void (*volatile innermost)();

extern "C" {
FRAME void thrower()
{
    throw 7;
}

/* Too many instructions for an index entry, so it needs the compact personality routine 1. */
FRAME void long_entry(int size)
{
    char fixed[2000];
    void *variable = __builtin_alloca(size);
    USE(fixed);
    USE(variable);
    innermost();
    USE(variable);
}

FRAME void with_destructor()
{
    Guard guard;
    long_entry(sink + 8);
}

FRAME void with_handler()
{
    try {
        with_destructor();
    } catch (int value) {
        print(value == 7 && sink == 1 ? "caught\n" : "wrong\n");
    }
}

FRAME void traces()
{
    innermost = trace_both_ways;
    with_handler();
    STAY();
}

FRAME void throws()
{
    innermost = thrower;
    with_handler();
    STAY();
}
}
