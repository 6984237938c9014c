/* Faults that each instruction set encodes in its own way. */
#include "scenario_main.h"

static volatile int *volatile misaligned = (volatile int *)(task_stack + 1);

/* The load fills the delay slot of the return. */
FRAME int load(const int *pointer)
{
    return *pointer;
}

FRAME void after_return(void)
{
    sink = load((const int *)misaligned);
}

FRAME int twice(int value)
{
    return 2 * value;
}

/* The same for a call, where GCC does not do it by itself. */
FRAME int pass_on(const int *pointer)
{
    register const int *argument __asm__("$4") = pointer;
    __asm__ volatile(".set push; .set noreorder; jal twice; lw %0, 0(%0); .set pop"
                     : "+r"(argument)
                     :
                     : "$2", "$31");
    return twice(1) + 1;
}

FRAME void after_call(void)
{
    sink = pass_on((const int *)misaligned);
}

FRAME int quotient(int a, int b)
{
    return a / b;
}

FRAME void divide(void)
{
    sink = quotient(1, sink);
}
