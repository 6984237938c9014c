/* Names and lines in reports. */
#include "line.h"
#include "symbols.h"

#ifndef UNSPOOL_SNAPSHOT
static volatile uint8_t chosen_detail;

void unspool_set_detail(enum unspool_detail detail)
{
    chosen_detail = (uint8_t)detail;
}

UNSPOOL_INLINE void put(void *line, char character)
{
    unspool_line_put(line, character);
}

UNSPOOL_SMALL static void print_text(struct unspool_line *line, const char *before, uint32_t text)
{
    unspool_line_print(line, before);
    unspool_spell(text, put, line);
}

UNSPOOL_SMALL unsigned unspool_packed_describe(struct unspool_line *line, unspool_word pc,
                                               unspool_word address, unsigned level)
{
    struct unspool_location location;
    /* RAM may be what broke, so any unknown value means everything. */
    unsigned detail = chosen_detail;
    if (detail == UNSPOOL_SHOW_ADDRESSES || !unspool_locate(address, level, &location))
        return 0;
    if (level < location.inlined) {
        print_text(line, "       inlined ", location.function);
    } else if (location.function) {
        print_text(line, " ", location.function);
        unspool_line_print(line, "+0x%2", (uint32_t)(pc - location.start));
    }
    if (detail == UNSPOOL_SHOW_NAMES || !location.file)
        return 0;
    print_text(line, " at ", location.file);
    unspool_line_print(line, ":%u", (unsigned)location.line);
    return location.inlined;
}
#endif
