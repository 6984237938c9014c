/* MIPS16 cannot reach the FPU, so the compiler calls through stubs that keep ra in s2. */
#include "scenario_main.h"

__attribute__((nomips16)) FRAME double scale(double value)
{
    trace_both_ways();
    return value * 2;
}

static volatile double result;

FRAME void through_stub(void)
{
    double (*volatile call)(double) = scale;
    result = call(result);
    STAY();
}
