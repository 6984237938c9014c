/* A sensor task that sorts its samples. One sample has a bad calibration pointer, and a timer
 * interrupt reads it at the worst moment. */
#include <unspool.h>

#include "board.h"

UNSPOOL_RAM({board_ram_start, board_ram_end});

struct sample {
    int raw;
    const volatile int *gain;
};

static const int unity = 1;
static struct sample samples[] = {{31, &unity}, {12, &unity}, {27, &unity}};
static uint64_t sensor_stack[512];
volatile int total;

const char *unspool_port_task_name(void)
{
    return "sensor";
}

uintptr_t unspool_port_task_stack_top(void)
{
    return (uintptr_t)(sensor_stack + 500);
}

__attribute__((noinline)) static int read_sample(const struct sample *sample)
{
    return sample->raw * *sample->gain;
}

static void timer_handler(void)
{
    for (unsigned i = 0; i < 3; i++)
        total += read_sample(&samples[i]);
}

static void sensor_task(void)
{
    samples[1].gain = (const int *)board_unmapped;
    board_interrupt(timer_handler);
    total++;
}

int main(void)
{
    board_run_task(sensor_task, (void *)unspool_port_task_stack_top(), 0);
}
