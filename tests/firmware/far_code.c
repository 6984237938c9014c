/* Code that lies far from the rest, and code that is not in the image at all. */
#include "scenario_main.h"

static void (*volatile callback)(void) = trace_both_ways;

__attribute__((section(".far_text"))) FRAME void far_away(void)
{
    callback();
    STAY();
}

FRAME void through_far_code(void)
{
    void (*volatile call)(void) = far_away;
    call();
    STAY();
}

FRAME void template_for_rom(void (*function)(void))
{
    function();
    STAY();
}

uint32_t rom_copy[32];

FRAME void through_rom(void)
{
    uintptr_t mode = (uintptr_t)template_for_rom & 1;
    const volatile uint16_t *from = (const uint16_t *)((uintptr_t)template_for_rom - mode);
    for (size_t i = 0; i < sizeof rom_copy / 2; i++)
        ((volatile uint16_t *)rom_copy)[i] = from[i];
    ((void (*)(void (*)(void)))((uintptr_t)rom_copy + mode))(trace_both_ways);
    STAY();
}
