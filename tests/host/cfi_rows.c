/* cfi_rows FILE ADDRESS [debug]: prints every row of a raw .eh_frame or .debug_frame, as
 * "record location cfa register=place...", with DWARF's register numbers. */
#include <stdio.h>
#include <stdlib.h>

#include "../../core/cfi.h"

struct unspool_snapshot unspool_snapshot;
static uint8_t section[1 << 23];
static struct unspool_cfi cfi;

const uint8_t *unspool_snapshot_bytes(uint64_t address, size_t size)
{
    if (address < cfi.start || address + size > cfi.end)
        abort();
    return section + (address - cfi.start);
}

static unsigned dwarf_number(unsigned column)
{
    unsigned number = 0;
    while (number < 256 && unspool_arch_column(number) != column)
        number++;
    return number;
}

/* In readelf's notation. */
static void print_place(unspool_place place)
{
    unsigned base = unspool_place_base(place);
    long offset = (long)(unspool_signed)unspool_place_offset(place);
    bool load = place & UNSPOOL_PLACE_LOAD;
    if (base == UNSPOOL_FROM_CFA)
        printf("%c%+ld", load ? 'c' : 'v', offset);
    else if (base == UNSPOOL_FROM_EXPRESSION)
        fputs(load ? "exp" : "vexp", stdout);
    else if (base >= UNSPOOL_FROM_COLUMN)
        printf("r%u%+ld", dwarf_number(base - UNSPOOL_FROM_COLUMN), offset);
    else
        fputs("u", stdout);
}

static void print_rows(unspool_word record)
{
    struct unspool_fde fde;
    UNSPOOL_RULE(rule, UNSPOOL_COLUMNS);
    if (unspool_cfi_read_fde(&cfi, record, &fde) != UNSPOOL_OK)
        abort();
    for (unspool_word at = fde.start, next; at < fde.start + fde.size; at = next) {
        if (unspool_cfi_rule(&cfi, &fde, at, rule, &next) != UNSPOOL_OK)
            abort();
        printf("%lx %llx ", (unsigned long)(record - cfi.start), (unsigned long long)at);
        print_place(rule->cfa);
        for (unsigned column = 0; column < UNSPOOL_COLUMNS; column++) {
            if (rule->place[column] != UNSPOOL_SAME) {
                printf(" %u=", dwarf_number(column));
                print_place(rule->place[column]);
            }
        }
        putchar('\n');
    }
}

int main(int argc, char **argv)
{
    FILE *file = fopen(argv[1], "rb");
    cfi.start = (unspool_word)strtoull(argv[2], NULL, 0);
    cfi.end = cfi.start + (unspool_word)fread(section, 1, sizeof section, file);
    cfi.is_debug_frame = argc > 3;
    fclose(file);

    for (unsigned column = 0; column < UNSPOOL_COLUMNS; column++)
        printf("%u ", dwarf_number(column));
    putchar('\n');
    struct unspool_bytes contents;
    unspool_word cie;
    for (unspool_word record = cfi.start; unspool_cfi_open_record(&cfi, record, &contents, &cie);
         record = contents.end) {
        if (cie != 0)
            print_rows(record);
    }
    return 0;
}
