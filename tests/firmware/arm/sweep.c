/* Interrupts a chain of calls at each instruction in turn, and prints the trace from each. On
 * 32-bit ARM the chain changes instruction set at every link, so tail calls need veneers. */
#include "scenario_main.h"

#ifdef __arm__
#define ARM __attribute__((target("arm"))) FRAME
#define THUMB __attribute__((target("thumb"))) FRAME
#else
#define ARM FRAME
#define THUMB FRAME
#endif

enum {
    MAX_FRAMES = 16,
    ROUNDS = 260
};

static volatile bool fired;
static volatile int seeds[4] = {3, 5, 7, 11};
static volatile float real = 1.5F;

ARM int link8(int value)
{
    return value * seeds[3];
}

THUMB int link7(int value)
{
    int a = seeds[0], b = seeds[1], c = seeds[2];
    return link8(value) * a + link8(b) * c + b;
}

ARM int link6_tail(int value)
{
    return link7(value + 1);
}

THUMB int link5(int value)
{
    char *buffer = __builtin_alloca((size_t)seeds[1]);
    USE(buffer);
    return link6_tail(value) + 1;
}

/* The linker script puts no such section, so it can be placed out of a branch's reach. */
__attribute__((section(".far"))) ARM int link4(int value)
{
    char *buffer = __builtin_alloca((size_t)seeds[2]);
    USE(buffer);
    return link5(value) + 1;
}

ARM int link3(int value)
{
    int a = seeds[0], b = seeds[1], c = seeds[2];
    float scale = real * (float)value;
    return link4(a + (int)(scale * real)) * a + b * c + (int)scale;
}

THUMB int link2_tail(int value)
{
    return link3(value + 2);
}

THUMB int link1(int value)
{
    return link2_tail(value) + 1;
}

FRAME void sample(void)
{
    uintptr_t pcs[MAX_FRAMES];
    enum unspool_stop why;
    size_t count = unspool_backtrace(pcs, MAX_FRAMES, &why);
    print_trace("trace", why, pcs, count);
    /* Spoils the registers that the entry must put back. */
    sink = link1((int)count);
    fired = true;
}

FRAME void sweep(void)
{
    int expected = link1(1);
    for (uint32_t ticks = 0; ticks < ROUNDS; ticks++) {
        fired = false;
        board_set_timer(ticks, sample);
        if (link1(1) != expected)
            board_exit(3);
        while (!fired)
            continue;
    }
}
