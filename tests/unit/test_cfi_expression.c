/* Each DW_OP operation, against DWARF 5, section 2.5. */
#include "../../core/config.h"
#include "cfi_builder.h"

#define LIT(n) (0x30 + (n))
#define MINUS(n) 0x09, (256 - (n))
#define BREG(column) (uint8_t)(0x70 + dwarf_number(column))

static unspool_word result;

static enum unspool_stop evaluate(const unspool_word *cfa, const uint8_t *program, size_t size)
{
    struct unspool_frame frame;
    unit_frame(&frame);
    frame.known &= ~UNSPOOL_BIT(UNSPOOL_FP + 1);
    unspool_word address = unit_begin_table();
    emit_leb((int64_t)size, false);
    emit_bytes(program, size);
    return unspool_cfi_evaluate(address, &frame, cfa, &result);
}

#define EXPECT_STOP(expected, ...) EXPECT(evaluate(NULL, BYTES(__VA_ARGS__)), expected)
#define EXPECT_VALUE(expected, ...) (EXPECT_STOP(UNSPOOL_OK, __VA_ARGS__), EXPECT(result, expected))

TEST(constants)
{
    EXPECT_VALUE(31, LIT(31));
    EXPECT_VALUE(0xfe, 0x08, 0xfe);
    EXPECT_VALUE(-2, 0x09, 0xfe);
    EXPECT_VALUE(0x8102, 0x0a, HALF(0x8102));
    EXPECT_VALUE(-0x7efe, 0x0b, HALF(0x8102));
    EXPECT_VALUE(0x81020281U, 0x0c, 0x81, 2, 2, 0x81);
    EXPECT_VALUE((int32_t)0x81020281, 0x0d, 0x81, 2, 2, 0x81);
    EXPECT_VALUE(0x0102030404030201, 0x0e, 1, 2, 3, 4, 4, 3, 2, 1);
    EXPECT_VALUE(-1, 0x0f, 255, 255, 255, 255, 255, 255, 255, 255);
    EXPECT_VALUE(12857, 0x10, 57 + 0x80, 100);
    EXPECT_VALUE(-129, 0x11, 0x7f + 0x80, 0x7e);
    /* On a 32-bit target, the last four bytes are no-ops. */
    EXPECT_VALUE(0x9696969696969696, 0x03, 0x96, 0x96, 0x96, 0x96, 0x96, 0x96, 0x96, 0x96);
}

TEST(registers_and_memory)
{
    EXPECT_VALUE(REGISTER_MARK(UNSPOOL_FP) - 2, BREG(UNSPOOL_FP), 0x7e);
    EXPECT_VALUE(REGISTER_MARK(UNSPOOL_FP) + 5, 0x92, dwarf_number(UNSPOOL_FP), 5);
    EXPECT_VALUE(REGISTER_MARK(UNSPOOL_FP), 0x50 + dwarf_number(UNSPOOL_FP));
    EXPECT_VALUE(REGISTER_MARK(UNSPOOL_FP), 0x90, dwarf_number(UNSPOOL_FP));
    EXPECT_VALUE(STACK_MARK(17), BREG(UNSPOOL_SP), UNSPOOL_WORD, 0x06);
    EXPECT_VALUE(0x51, BREG(UNSPOOL_SP), UNSPOOL_BIG_ENDIAN ? UNSPOOL_WORD - 4 : 3, 0x94, 1);
    unspool_word cfa = 1000;
    EXPECT(evaluate(&cfa, BYTES(0x23, 24)), UNSPOOL_OK);
    EXPECT(result, 1024);
}

TEST(stack_operations)
{
    EXPECT_VALUE(6, LIT(3), 0x12, 0x22);
    EXPECT_VALUE(1, LIT(1), LIT(2), 0x13);
    EXPECT_VALUE(1, LIT(1), LIT(2), 0x14);
    EXPECT_VALUE(1, LIT(1), LIT(2), LIT(3), 0x15, 2);
    EXPECT_VALUE(4, LIT(1), LIT(5), 0x16, 0x1c);
    EXPECT_VALUE(2, LIT(1), LIT(2), LIT(3), 0x17);
    EXPECT_VALUE(1, LIT(1), LIT(2), LIT(3), 0x17, 0x13);
    EXPECT_VALUE(3, LIT(1), LIT(2), LIT(3), 0x17, 0x13, 0x13);
}

TEST(arithmetic)
{
    EXPECT_VALUE(5, MINUS(5), 0x19);
    EXPECT_VALUE(8, LIT(12), LIT(10), 0x1a);
    EXPECT_VALUE(-3, MINUS(7), LIT(2), 0x1b);
    EXPECT_VALUE(3, MINUS(7), MINUS(2), 0x1b);
    EXPECT_VALUE(-3, LIT(2), LIT(5), 0x1c);
    EXPECT_VALUE(2, LIT(17), LIT(5), 0x1d);
    EXPECT_VALUE(-12, MINUS(3), LIT(4), 0x1e);
    EXPECT_VALUE(-9, LIT(9), 0x1f);
    EXPECT_VALUE(-10, LIT(9), 0x20);
    EXPECT_VALUE(14, LIT(12), LIT(10), 0x21);
    EXPECT_VALUE(24, LIT(3), LIT(3), 0x24);
    EXPECT_VALUE(UNSPOOL_WORD_MAX >> 1, MINUS(1), LIT(1), 0x25);
    EXPECT_VALUE(-4, MINUS(8), LIT(1), 0x26);
    EXPECT_VALUE(6, LIT(12), LIT(10), 0x27);
    EXPECT_VALUE(0, LIT(1), 0x08, 200, 0x24);
    EXPECT_VALUE(-1, MINUS(8), 0x08, 200, 0x26);
    EXPECT_VALUE(UNSPOOL_BIT(UNSPOOL_WORD_BITS - 1), LIT(1), 0x08, UNSPOOL_WORD_BITS - 1, 0x24,
                 MINUS(1), 0x1b);
}

TEST(comparisons_are_signed)
{
    for (int left = -1; left <= 1; left++) {
        const bool expected[] = {left == 0, left >= 0,  (left > 0),
                                 left <= 0, (left < 0), left != 0};
        for (uint8_t i = 0; i < 6; i++)
            EXPECT_VALUE(expected[i], 0x09, (uint8_t)left, LIT(0), 0x29 + i);
    }
}

TEST(branches)
{
    EXPECT_VALUE(1, LIT(1), 0x2f, HALF(1), LIT(2), 0x96);
    EXPECT_VALUE(2, LIT(1), LIT(0), 0x28, HALF(1), LIT(2));
    /* Doubles 1 five times. */
    EXPECT_VALUE(32, LIT(1), LIT(5), 0x16, 0x12, 0x22, 0x16, LIT(1), 0x1c, 0x12, 0x28, HALF(-10),
                 0x13);
}

TEST(bad_expressions_stop)
{
    EXPECT_STOP(UNSPOOL_BAD_TABLE, 0x96);
    EXPECT_STOP(UNSPOOL_BAD_TABLE, LIT(1), 0x22);
    EXPECT_STOP(UNSPOOL_BAD_TABLE, LIT(1), 0x17);
    EXPECT_STOP(UNSPOOL_BAD_TABLE, LIT(1), LIT(0), 0x1b);
    EXPECT_STOP(UNSPOOL_BAD_TABLE, LIT(1), LIT(0), 0x1d);
    EXPECT_STOP(UNSPOOL_BAD_TABLE, LIT(1), LIT(1), 0xe0);
    EXPECT_STOP(UNSPOOL_BAD_TABLE, 0x0c, 1, 2);
    EXPECT_STOP(UNSPOOL_BAD_TABLE, LIT(1), 0x2f, HALF(-3));
    EXPECT_STOP(UNSPOOL_BAD_TABLE, LIT(1), 0x2f, HALF(-5));
    EXPECT_STOP(UNSPOOL_BAD_TABLE, LIT(1), 0x2f, HALF(1));
    EXPECT_STOP(UNSPOOL_BAD_TABLE, BREG(UNSPOOL_SP), 0, 0x94, 9);
    EXPECT_STOP(UNSPOOL_BAD_STACK, BREG(UNSPOOL_FP), 0, 0x06);
    EXPECT_STOP(UNSPOOL_LOST_REGISTER, BREG(UNSPOOL_FP + 1), 0);
    EXPECT_STOP(UNSPOOL_LOST_REGISTER, 0x90, 0xff, 0x7f);
}

TEST(the_pool_of_values_fills)
{
    uint8_t program[UNSPOOL_EXPRESSION_DEPTH + 1];
    for (size_t i = 0; i < sizeof program; i++)
        program[i] = LIT(1);
    EXPECT(evaluate(NULL, program, UNSPOOL_EXPRESSION_DEPTH), UNSPOOL_OK);
    EXPECT(evaluate(NULL, program, sizeof program), UNSPOOL_POOL_FULL);
}
