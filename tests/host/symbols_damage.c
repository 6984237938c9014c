/* Damages the names and lines of a real table at random, and reads them. Any read outside the table
 * ends the program. Usage: symbols_damage TABLE FIRST_ADDRESS LAST_ADDRESS NAME... */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../core/symbols.h"

enum {
    TABLE = 0x10000,
    ROUNDS = 10000
};

struct unspool_snapshot unspool_snapshot = {.packed = TABLE};
static uint8_t pristine[1 << 18], table[1 << 18];

const uint8_t *unspool_snapshot_bytes(uint64_t address, size_t size)
{
    if (address < TABLE || address - TABLE + size > unspool_snapshot.packed_room)
        abort();
    return table + (address - TABLE);
}

static void damage(size_t size)
{
    memcpy(table, pristine, size);
    unspool_snapshot.packed_room = size;
    size_t parts[] = {UNSPOOL_NAMES, unspool_load32(TABLE + UNSPOOL_NAMES),
                      unspool_load32(TABLE + UNSPOOL_LINES)};
    for (int count = 1 << rand() % 10; count > 0; count--) {
        size_t at = rand() % 200 ? parts[1] + (size_t)rand() % (size - parts[1])
                                 : parts[rand() % 3] + (size_t)rand() % 32;
        memset(table + at, rand() % 2 ? rand() : 0xff, 1U << rand() % 4);
    }
    if (rand() % 4 == 0)
        unspool_snapshot.packed_room = 8 + (size_t)rand() % (size - 8);
}

int main(int argc, char **argv)
{
    FILE *file = fopen(argv[1], "rb");
    size_t size = fread(pristine, 1, sizeof pristine - 8, file);
    fclose(file);
    uintptr_t first = strtoul(argv[2], NULL, 0);
    uintptr_t last = strtoul(argv[3], NULL, 0);

    unsigned located = 0;
    unsigned found = 0;
    for (int round = 0; round < ROUNDS; round++) {
        damage(size);
        for (int i = 4; i < argc; i++) {
            struct unspool_location location;
            char text[16];
            uintptr_t address = first + (uintptr_t)rand() % (last - first);
            located += unspool_locate(address, (unsigned)rand() % 3, &location);
            if (unspool_copy_text(location.function, text, sizeof text) > UNSPOOL_TEXT_MAX ||
                unspool_copy_text(location.file, text, sizeof text) > UNSPOOL_TEXT_MAX)
                abort();
            found += unspool_find_symbol(argv[i], &address);
        }
    }
    printf("%u %u %u\n", located, found, ROUNDS * (unsigned)(argc - 4));
    return 0;
}
