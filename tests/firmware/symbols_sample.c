/* Code whose names and lines are hard to get right. */
#include "symbols_inlines.h"

volatile int sensor_port = -1;

/* The linker drops these, and leaves their debug information at address 0. One is as long as the
 * function in RAM, which a test places there. */
int dropped_and_long(int value);
int dropped_and_long(int value)
{
#define SEVEN(statement) statement statement statement statement statement statement statement
    SEVEN(SEVEN(value += read_channel(value);))
    return value;
}

int dropped_twin(int value);
int dropped_twin(int value)
{
    return sensor_port * value + 5;
}

FRAME __attribute__((section(".ram_code"))) static int runs_from_ram(int value)
{
    return sensor_port * value + 7; /* in runs_from_ram */
}

FRAME static int température(int channel)
{
    return read_channel(channel) + 1; /* in température */
}

/* Optimisers make a clone of this for its constant argument. */
__attribute__((noinline)) static int scale(int value, int factor)
{
    for (int i = 0; i < sensor_port; i++)
        value = value * factor + read_channel(i + 7);
    return value;
}

/* A name that reads as more digits of the address before it. */
FRAME static int deadbeefcafe(int channel)
{
    int result = température(channel); /* in deadbeefcafe */
    STAY();
    return result;
}

FRAME static void default_handler(void)
{
    sensor_port = -2;
}

void a_weak_handler(void) __attribute__((weak, alias("default_handler")));

int sample(int channel);
FRAME int sample(int channel)
{
    int (*volatile far_away)(int) = runs_from_ram;
    int result = deadbeefcafe(channel); /* in sample */
    a_weak_handler();
    return result + scale(channel, 5) + scale(result, 5) + far_away(channel);
}
