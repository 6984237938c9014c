/* Times the name and line of each address of its own code, both copied out as text. */
#include "chain.h"

static char function[1024], file[256];

int main(void)
{
    uint64_t total = 0;
    uint32_t count = 0;
    uint32_t worst = 0;
    bench_calibrate();
    for (uintptr_t address = (uintptr_t)main >> 20 << 20; address < (uintptr_t)unspool_table;
         address += 2) {
        struct unspool_location location;
        uint32_t start = board_ticks();
        bool known = unspool_locate(address, 0, &location);
        unspool_copy_text(location.function, function, sizeof function);
        unspool_copy_text(location.file, file, sizeof file);
        uint32_t ticks = (board_ticks() - start) % BOARD_TICK_RANGE;
        total += known ? ticks : 0;
        count += known;
        worst = ticks > worst ? ticks : worst;
    }
    bench_print("mean", 0, (uint32_t)(total / count));
    bench_print("worst", 0, worst);
    if (bench_values[0])
        unspool_panic("linked, to be measured");
    return 0;
}
