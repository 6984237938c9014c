/* Reports through inlined calls at each level of detail, then uses the API, then panics. */
#include "symbols_inlines.h"

int sample(int channel);

static void print_text(uint32_t text, size_t size)
{
    static char buffer[32] = "untouched";
    size_t length = unspool_copy_text(text, buffer, size);
    print("text ");
    print(buffer);
    print_hex(length);
    print("\n");
}

int main(void)
{
    sensor_port = 4;
    sample(4);
    unspool_set_detail(UNSPOOL_SHOW_NAMES);
    sensor_port = 4;
    sample(4);
    unspool_set_detail(UNSPOOL_SHOW_ADDRESSES);
    sensor_port = 4;
    sample(4);
    unspool_set_detail(UNSPOOL_SHOW_LINES);

    struct unspool_location location;
    print(unspool_locate((uintptr_t)board_ram_end, 0, &location) ? "known\n" : "unknown\n");
    print(unspool_locate((uintptr_t)sample, UNSPOOL_OUTERMOST, &location) ? "known" : "unknown");
    print_hex(location.start);
    print("\n");
    for (size_t size = 0; size <= 7; size++)
        print_text(location.function, size);
    unspool_panic("a \"quoted\" \\ [1234] #1 0x00000042 \x1b[2J\xe9");
}
