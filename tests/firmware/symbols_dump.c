/* Looks up every address of its own code, and prints a digest of the answers for each stretch. */
#include "testing.h"

enum {
    STRETCH = 64,
    RAM_CODE = 256,
#ifdef __x86_64__
    STEP = 1
#else
    STEP = 2
#endif
};

int sample(int channel);
int use_library(int count) __attribute__((weak));
extern char board_data_start[];

static uint32_t mix(uint32_t digest, uint32_t value)
{
    return digest * 1000003 + value;
}

static uint32_t digest_of_text(uint32_t text)
{
    static struct {
        uint32_t text, digest;
    } known[1024];
    static char spelling[1024];
    if (known[text % 1024].text != text) {
        uint32_t digest = 0;
        size_t length = unspool_copy_text(text, spelling, sizeof spelling);
        for (size_t i = 0; i < length; i++)
            digest = mix(digest, (uint8_t)spelling[i]);
        known[text % 1024].text = text;
        known[text % 1024].digest = digest;
    }
    return known[text % 1024].digest;
}

static void dump(uintptr_t start, uintptr_t end)
{
    for (; start < end; start += STRETCH) {
        uint32_t digest = 0;
        for (uintptr_t address = start; address < start + STRETCH; address += STEP) {
            struct unspool_location location;
            for (unsigned level = 0;
                 unspool_locate(address, level, &location) && level <= location.inlined; level++) {
                digest = mix(digest, location.start ? (uint32_t)(address - location.start) : 0);
                digest = mix(digest, digest_of_text(location.function));
                digest = mix(digest, digest_of_text(location.file));
                digest = mix(digest, location.line);
                if (level == location.inlined)
                    break;
            }
        }
        print("digest");
        print_hex(start);
        print_hex(digest);
        print("\n");
    }
}

int main(void)
{
    volatile int never = 0;
    if (never)
        return sample(never) + (use_library ? use_library(never) : 0);
    /* Every board's code starts on a megabyte, and its constants follow. */
    dump((uintptr_t)main >> 20 << 20, (uintptr_t)unspool_table);
    dump((uintptr_t)board_data_start, (uintptr_t)board_data_start + RAM_CODE);
    return 0;
}
