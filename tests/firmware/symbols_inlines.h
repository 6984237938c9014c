/* Inlined calls from another file. */
#ifndef SYMBOLS_INLINES_H
#define SYMBOLS_INLINES_H

#include "testing.h"

#define INLINED static inline __attribute__((always_inline))

extern volatile int sensor_port;

INLINED int read_register(int offset)
{
    if (sensor_port == offset)
        unspool_print_backtrace(); /* in read_register */
    return sensor_port + offset;
}

INLINED int read_channel(int channel)
{
    int low = read_register(channel); /* in read_channel */
    return low * 3 + read_register(channel + 1000);
}

#endif
