/* A sensor task sorts its samples. An interrupt arrives in the middle of the sort, and reads a
 * sample whose calibration pointer is bad. */
#include <stdlib.h>
#include <unspool.h>

#include "board.h"

UNSPOOL_RAM({board_ram_start, board_ram_end});

enum {
    SAMPLES = 3,
    STACK_BYTES = 4096
};

struct sample {
    int raw;
    const volatile int *gain;
};

static const int unity = 1;
static struct sample samples[SAMPLES] = {{31, &unity}, {12, &unity}, {27, &unity}};
static _Alignas(16) char sensor_stack[STACK_BYTES + 64];
volatile int total;

const char *unspool_port_task_name(void)
{
    return "sensor";
}

uintptr_t unspool_port_task_stack_top(void)
{
    return (uintptr_t)(sensor_stack + STACK_BYTES);
}

static int calibrated(const struct sample *sample)
{
    return sample->raw * *sample->gain;
}

static void timer_handler(void)
{
    for (unsigned i = 0; i < SAMPLES; i++)
        total += calibrated(&samples[i]);
}

static int by_value(const void *left, const void *right)
{
    board_interrupt(timer_handler);
    return ((const struct sample *)left)->raw - ((const struct sample *)right)->raw;
}

static void sensor_task(void)
{
    samples[1].gain = (const int *)board_unmapped;
    for (;;)
        qsort(samples, SAMPLES, sizeof samples[0], by_value);
}

int main(void)
{
    board_run_task(sensor_task, sensor_stack + STACK_BYTES, 0);
}
