/* The unit tests run on each target and on the host. They build tables and stacks in one arena, of
 * which only the stack is stated as RAM. */
#ifndef UNIT_H
#define UNIT_H

#include "../../core/memory.h"
#include "../../core/rule.h"

enum {
    UNIT_TABLE_BYTES = 2048,
    UNIT_STACK_WORDS = 128
};

struct unit_test {
    const char *name;
    void (*run)(void);
    struct unit_test *next;
};

void unit_register(struct unit_test *test);

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static struct unit_test test = {#name, name, NULL};                                        \
        unit_register(&test);                                                                      \
    }                                                                                              \
    static void name(void)

void unit_expect(unspool_word actual, unspool_word expected, const char *text, int line);
#define EXPECT(actual, expected)                                                                   \
    unit_expect((unspool_word)(actual), (unspool_word)(expected), #actual, __LINE__)

/* Starts the tables again, and returns their address. Each test starts so. */
unspool_word unit_begin_table(void);

/* The address at which the next byte goes. */
unspool_word here(void);

/* Numbers in the target's byte order. */
void emit(uint64_t value, unsigned size);
void emit_leb(int64_t value, bool is_signed);
void emit_bytes(const uint8_t *bytes, size_t count);
void poke(unspool_word address, uint64_t value, unsigned size);

#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})

/* The address of word `index` of the stack. Before each test, that word holds STACK_MARK(index). */
unspool_word stack_at(int index);
#define STACK_MARK(index) (0x51000000U + 16U * (unsigned)(index))

/* A frame that was interrupted with sp at stack_at(16); other columns hold REGISTER_MARK. */
void unit_frame(struct unspool_frame *frame);
#define REGISTER_MARK(column) (0x7e000000U + 16U * (unsigned)(column))

uint8_t dwarf_number(unsigned column);

#define SAVED_AT(offset) unspool_memory_place(UNSPOOL_FROM_CFA, (unspool_word)(offset))
#define FROM_SP(offset) unspool_column_place(UNSPOOL_SP, (unspool_word)(offset))
#define FROM_FP(offset) unspool_column_place(UNSPOOL_FP, (unspool_word)(offset))
#define W ((int)UNSPOOL_WORD)

#endif
