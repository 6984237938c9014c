/* Each unwinding instruction and each kind of entry, against the EHABI, sections 6, 7 and 10. */
#include "unit.h"

#if UNSPOOL_ARM32
#include "../../arch/arm/ehabi_step.h"

#define R(number) frame.reg[unspool_arch_column(number)]
#define UNTOUCHED(number) REGISTER_MARK(unspool_arch_column(number))

static struct unspool_frame frame;

static void emit_prel31(unspool_word target)
{
    emit((target - here()) & 0x7fffffff, 4);
}

/* An entry whose second word is words[0]; or, with more, that leads to them in .ARM.extab. */
static unspool_word emit_entry(const uint32_t *words, size_t count)
{
    unspool_word entry = unit_begin_table();
    emit(0, 4);
    if (count > 1)
        emit_prel31(entry + 8);
    for (size_t i = 0; i < count; i++)
        emit(words[i], 4);
    return entry;
}

static unspool_word emit_opcodes(const uint8_t *opcodes, size_t count)
{
    uint32_t words[3] = {0x81020000};
    for (size_t i = 2; i < 12; i++)
        words[i / 4] |= (uint32_t)(i - 2 < count ? opcodes[i - 2] : 0xb0) << (24 - i % 4 * 8);
    return emit_entry(words, 3);
}

static enum unspool_stop follow(unspool_word entry)
{
    UNSPOOL_RULE(rule, UNSPOOL_COLUMNS);
    unspool_word scratch[UNSPOOL_COLUMNS];
    unit_frame(&frame);
    R(7) = stack_at(40);
    enum unspool_stop stop = unspool_ehabi_rule(entry, rule);
    return stop != UNSPOOL_OK ? stop : unspool_rule_apply(rule, NULL, &frame, scratch);
}

#define RUN(...) follow(emit_opcodes(BYTES(__VA_ARGS__)))
#define RUN_WORDS(...)                                                                             \
    follow(emit_entry((const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / 4))
#define EXPECT_SP(index, ...) (EXPECT(RUN(__VA_ARGS__), UNSPOOL_OK), EXPECT(R(13), stack_at(index)))

TEST(moving_the_stack_pointer)
{
    EXPECT_SP(16, 0xb0, 0x05);
    EXPECT(R(15), UNTOUCHED(14));
    EXPECT_SP(80, 0x3f);
    EXPECT_SP(18, 0x04, 0x42);
    EXPECT_SP(16 + 0x81 + 0x82, 0xb2, 0x82, 0x01);
    EXPECT_SP(42, 0x05, 0x97, 0x01);
}

TEST(popping_core_registers)
{
    for (uint8_t opcode = 0xa0; opcode <= 0xaf; opcode++) {
        int last = 4 + opcode % 8;
        EXPECT_SP(16 + last - 3 + (opcode >= 0xa8), opcode);
        for (int number = 4; number <= 11; number++) {
            if (number <= last || number != 7)
                EXPECT(R(number), number <= last ? STACK_MARK(12 + number) : UNTOUCHED(number));
        }
        EXPECT(R(15), opcode >= 0xa8 ? STACK_MARK(13 + last) : UNTOUCHED(14));
    }
    EXPECT_SP(21, 0xb1, 0x0a, 0x84, 0x82);
    EXPECT(R(5), STACK_MARK(18));
    EXPECT(R(11), STACK_MARK(19));
    EXPECT(R(15), STACK_MARK(20));
    EXPECT_SP(17, 0x88, 0x00);
    EXPECT(R(15), STACK_MARK(16));
    EXPECT(frame.interrupted, false);
}

TEST(a_stack_pointer_that_was_saved)
{
    poke(stack_at(17), stack_at(60), 4);
    EXPECT_SP(62, 0x82, 0x01, 0x00, 0x84, 0x00);
    EXPECT(R(4), STACK_MARK(16));
    EXPECT(R(15), STACK_MARK(61));
    /* As after realignment: the old sp was pushed in r0. */
    EXPECT_SP(60, 0x00, 0xb1, 0x01, 0xa8, 0x90);
    EXPECT(R(15), STACK_MARK(19));
}

TEST(popping_both_lr_and_pc_marks_an_exception)
{
    EXPECT_SP(18, 0x8c, 0x00);
    EXPECT(frame.interrupted, true);
    EXPECT(R(14), STACK_MARK(16));
    EXPECT(R(15), STACK_MARK(17));
}

TEST(popping_coprocessor_registers)
{
    EXPECT_SP(16 + 7, 0xb3, 0x12);
    EXPECT_SP(16 + 5, 0xb9);
    EXPECT_SP(16 + 6, 0xc2);
    EXPECT_SP(16 + 4, 0xc6, 0x31);
    EXPECT_SP(16 + 3, 0xc7, 0x0b);
    EXPECT_SP(16 + 32, 0xc8, 0x0f);
    EXPECT_SP(16 + 16, 0xc9, 0x87);
    EXPECT_SP(16 + 16, 0xd7);
    EXPECT_SP(16 + 1, 0xb5, 0xb4);
}

TEST(spare_and_reserved_instructions)
{
    static const uint8_t bad[][2] = {{0x9d}, {0x9f}, {0xb1, 0}, {0xb1, 0x11},
                                     {0xb6}, {0xb7}, {0xc7, 0}, {0xc7, 0x10},
                                     {0xca}, {0xcf}, {0xd8},    {0xff}};
    for (size_t i = 0; i < sizeof bad / 2; i++)
        EXPECT(follow(emit_opcodes(bad[i], 2)), UNSPOOL_BAD_TABLE);
    EXPECT(RUN(0x80, 0x00), UNSPOOL_NO_UNWIND_INFO);
    EXPECT(RUN(0xb2, 0xff, 0xff, 0xff, 0xff, 0x7f), UNSPOOL_BAD_TABLE);
    EXPECT(RUN_WORDS(0x80000084), UNSPOOL_BAD_TABLE);
}

TEST(every_personality_model)
{
    EXPECT(RUN_WORDS(1), UNSPOOL_NO_UNWIND_INFO);
    EXPECT(RUN_WORDS(0x8001a8b0), UNSPOOL_OK);
    EXPECT(R(15), STACK_MARK(19));
    EXPECT(RUN_WORDS(0x800001a8, 0), UNSPOOL_OK);
    EXPECT(R(15), STACK_MARK(20));
    EXPECT(RUN_WORDS(0x82010000, 0x000000a8), UNSPOOL_OK);
    EXPECT(R(15), STACK_MARK(22));
    EXPECT(RUN_WORDS(0x7fffff00, 0x01000000, 0x000000a8), UNSPOOL_OK);
    EXPECT(R(15), STACK_MARK(23));
    EXPECT(RUN_WORDS(0x83000000, 0), UNSPOOL_BAD_TABLE);
    EXPECT(RUN_WORDS(0x8101b0b0), UNSPOOL_BAD_TABLE);
}

TEST(the_short_cut_to_a_step_agrees_with_the_rule)
{
    static const uint8_t alphabet[] = {0x00, 0x05, 0x3f, 0x41, 0x80, 0x84, 0x88,
                                       0x08, 0x8f, 0x97, 0x9b, 0xa2, 0xa3, 0xa8,
                                       0xab, 0xaf, 0xb0, 0xb1, 0xb2, 0xc9, 0xd1};
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    unsigned steps = 0;
    uint32_t random = 1;
    for (unsigned round = 0; round < 20000; round++) {
        uint8_t opcodes[7];
        for (size_t i = 0; i < sizeof opcodes; i++) {
            random = random * 1664525 + 1013904223;
            opcodes[i] = alphabet[(random >> 16) % sizeof alphabet];
        }
        unspool_word entry = emit_opcodes(opcodes, 1 + round % sizeof opcodes);
        unspool_step step = unspool_ehabi_step(entry);
        if (step != UNSPOOL_STEP_USE_RULE) {
            EXPECT(unspool_ehabi_rule(entry, rule), UNSPOOL_OK);
            EXPECT(step, unspool_step_from_rule(rule));
            steps++;
        }
    }
    EXPECT(steps > 1000, true);
}

TEST(the_index_is_searched_at_every_size)
{
    for (unsigned count = 0; count <= 20; count++) {
        unspool_word start = unit_begin_table();
        struct unspool_exidx index = {start, start + 8 * count};
        unspool_word code = start - 0x10000;
        struct unspool_exidx_entry entry;
        for (unsigned n = 0; n < count; n++) {
            emit_prel31(code + 0x20 * n);
            emit(n == 3 ? 1 : 0x80b0b0b0, 4);
        }
        for (unsigned n = 0; n < 2 * count; n++) {
            unspool_word pc = code + n / 2 * 0x20 + n % 2 * 0x1e + 1;
            EXPECT(unspool_exidx_search(index, pc, true, &entry), UNSPOOL_OK);
            EXPECT(entry.address, start + n / 2 * 8);
        }
        if (count > 4)
            EXPECT(unspool_exidx_search(index, code + 0x65, false, &entry), UNSPOOL_NO_UNWIND_INFO);
        enum unspool_stop outside = count ? UNSPOOL_UNKNOWN_CODE : UNSPOOL_NO_TABLE;
        EXPECT(unspool_exidx_search(index, code - 1, true, &entry), outside);
        EXPECT(unspool_exidx_search(index, code + 0x40000011, false, &entry), outside);
        EXPECT(unspool_exidx_search(index, code + 0x80000011, false, &entry), outside);
    }
}
#endif
