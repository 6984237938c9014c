#include "ram.h"

unspool_word unspool_ram_left(unspool_word address)
{
    for (size_t i = 0; unspool_ram_end(i) != 0; i++) {
        if (address >= unspool_ram_start(i) && address < unspool_ram_end(i))
            return unspool_ram_end(i) - address;
    }
    return 0;
}
