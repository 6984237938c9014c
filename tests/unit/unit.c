#include "unit.h"

static _Alignas(16) uint8_t arena[UNIT_TABLE_BYTES + (UNIT_STACK_WORDS + 2) * UNSPOOL_WORD];
static size_t used;
static struct unit_test *tests;
static unsigned checks, failures;

#define STACK_END (UNIT_TABLE_BYTES + UNIT_STACK_WORDS * UNSPOOL_WORD)

#ifdef UNSPOOL_SNAPSHOT
#include <stdio.h>
#include <stdlib.h>

#define ARENA_ADDRESS ((unspool_word)0x40000000)

struct unspool_snapshot unspool_snapshot = {
    .ram = {{ARENA_ADDRESS + UNIT_TABLE_BYTES, ARENA_ADDRESS + STACK_END}}};

/* Stricter than a device: only what a test has written can be read. */
const uint8_t *unspool_snapshot_bytes(uint64_t address, size_t size)
{
    uint64_t offset = address - ARENA_ADDRESS;
    if (offset > STACK_END || offset + size > (offset < UNIT_TABLE_BYTES ? used : STACK_END))
        abort();
    return arena + offset;
}

static void put(char character)
{
    putchar(character);
    fflush(stdout);
}
#else
#include "board.h"

#define ARENA_ADDRESS ((unspool_word)arena)

UNSPOOL_RAM({arena + UNIT_TABLE_BYTES, arena + STACK_END});

static void put(char character)
{
    board_write(&character, 1);
}
#endif

static void print(const char *text)
{
    while (*text)
        put(*text++);
}

static void print_number(unspool_word value, unsigned base)
{
    char digits[24];
    unsigned count = 0;
    do
        digits[count++] = "0123456789abcdef"[value % base];
    while ((value /= base) != 0);
    while (count > 0)
        put(digits[--count]);
}

void unit_register(struct unit_test *test)
{
    test->next = tests;
    tests = test;
}

void unit_expect(unspool_word actual, unspool_word expected, const char *text, int line)
{
    checks++;
    if (actual == expected)
        return;
    failures++;
    print("  line ");
    print_number((unspool_word)line, 10);
    print(": ");
    print(text);
    print(" is 0x");
    print_number(actual, 16);
    print(", not 0x");
    print_number(expected, 16);
    print("\n");
}

unspool_word unit_begin_table(void)
{
    used = 0;
    return here();
}

unspool_word here(void)
{
    return ARENA_ADDRESS + (unspool_word)used;
}

void poke(unspool_word address, uint64_t value, unsigned size)
{
    for (unsigned i = 0; i < size; i++, value >>= 8)
        arena[address - ARENA_ADDRESS + (UNSPOOL_BIG_ENDIAN ? size - 1 - i : i)] = (uint8_t)value;
}

void emit(uint64_t value, unsigned size)
{
    poke(here(), value, size);
    used += size;
}

void emit_leb(int64_t value, bool is_signed)
{
    for (;;) {
        unsigned byte = value & 0x7f;
        value = is_signed ? value >> 7 : (int64_t)((uint64_t)value >> 7);
        bool last = value == (is_signed && (byte & 0x40) ? -1 : 0);
        emit(last ? byte : byte | 0x80, 1);
        if (last)
            return;
    }
}

void emit_bytes(const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        emit(bytes[i], 1);
}

unspool_word stack_at(int index)
{
    return ARENA_ADDRESS + UNIT_TABLE_BYTES + (unspool_word)(index * W);
}

void unit_frame(struct unspool_frame *frame)
{
    unspool_frame_at_exception(frame);
    for (unsigned column = 0; column < UNSPOOL_COLUMNS; column++)
        frame->reg[column] = REGISTER_MARK(column);
    frame->reg[UNSPOOL_SP] = stack_at(16);
}

uint8_t dwarf_number(unsigned column)
{
    uint8_t number = 0;
    while (unspool_arch_column(number) != column)
        number++;
    return number;
}

int main(void)
{
    for (struct unit_test *test = tests; test; test = test->next) {
        unsigned checks_before = checks;
        unsigned failures_before = failures;
        unit_begin_table();
        for (int i = 0; i < UNIT_STACK_WORDS; i++)
            poke(stack_at(i), STACK_MARK(i), UNSPOOL_WORD);
        test->run();
        print(failures == failures_before && checks > checks_before ? "ok " : "FAILED ");
        print(test->name);
        print("\n");
    }
    return failures != 0;
}
