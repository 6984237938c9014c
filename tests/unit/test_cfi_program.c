/* Each DW_CFA instruction, against DWARF 5, section 6.4.2. */
#include "../../core/config.h"
#include "cfi_builder.h"

#define CODE 0x1000
#define FP dwarf_number(UNSPOOL_FP)
#define SP dwarf_number(UNSPOOL_SP)
#define RA dwarf_number(RETURN_COLUMN)

static struct {
    enum unspool_stop stop;
    unspool_place cfa, pc, fp;
    unspool_word origin, row_end;
} row;

/* Decodes at CODE + offset, to a short rule and to a full one, which must agree. */
static void decode(unsigned offset, const uint8_t *program, size_t size)
{
    struct unspool_cfi cfi = {.start = unit_begin_table()};
    unspool_word record = begin_fde(emit_cie(0), 0, CODE, 0x100000, 0);
    emit(0, 1);
    emit_bytes(program, size);
    end_record(record);
    cfi.end = here();

    struct unspool_fde fde;
    UNSPOOL_RULE(full, UNSPOOL_COLUMNS);
    UNSPOOL_RULE(brief, UNSPOOL_SHORT_COLUMNS);
    EXPECT(unspool_cfi_read_fde(&cfi, record, &fde), UNSPOOL_OK);
    row.stop = unspool_cfi_rule(&cfi, &fde, CODE + offset, full, &row.row_end);
    for (int again = 0; again < 2; again++) {
        EXPECT(unspool_cfi_short_rule(&cfi, &fde, CODE + offset, brief), row.stop);
        EXPECT(brief->cfa, full->cfa);
        EXPECT(brief->place[UNSPOOL_FP], full->place[UNSPOOL_FP]);
    }
    row.cfa = full->cfa;
    row.pc = full->place[UNSPOOL_PC];
    row.fp = full->place[UNSPOOL_FP];
    row.origin = full->origin;
}

#define EXPECT_ROW(field, expected, ...)                                                           \
    (decode(0, BYTES(__VA_ARGS__)), EXPECT(row.stop, UNSPOOL_OK), EXPECT(row.field, expected))
#define EXPECT_STOP(expected, ...) (decode(0, BYTES(__VA_ARGS__)), EXPECT(row.stop, expected))

TEST(cfa_definitions)
{
    EXPECT_ROW(cfa, FROM_SP(16), 0x00);
    EXPECT_ROW(cfa, FROM_FP(8), 0x0c, FP, 8);
    EXPECT_ROW(cfa, FROM_FP(16), 0x0d, FP);
    EXPECT_ROW(cfa, FROM_SP(300), 0x0e, 0xac, 0x02);
    EXPECT_ROW(cfa, FROM_FP(3 * W), 0x12, FP, 0x7d);
    EXPECT_ROW(cfa, FROM_SP(2 * W), 0x13, 0x7e);
    /* As in libgcc, the offset outlives an expression. */
    EXPECT_ROW(cfa, FROM_FP(24), 0x0f, 1, 0x30, 0x0e, 24, 0x0d, FP);
}

TEST(register_rules)
{
    EXPECT_ROW(fp, UNSPOOL_SAME, 0x00);
    EXPECT_ROW(fp, SAVED_AT(-2 * W), 0x80 | FP, 2);
    EXPECT_ROW(fp, SAVED_AT(-130 * W), 0x05, FP, 0x82, 0x01);
    EXPECT_ROW(fp, SAVED_AT(2 * W), 0x11, FP, 0x7e);
    EXPECT_ROW(fp, SAVED_AT(2 * W), 0x2f, FP, 2);
    EXPECT_ROW(fp, unspool_value_place(UNSPOOL_FROM_CFA, (unspool_word)(-3 * W)), 0x14, FP, 3);
    EXPECT_ROW(fp, unspool_value_place(UNSPOOL_FROM_CFA, UNSPOOL_WORD), 0x15, FP, 0x7f);
    EXPECT_ROW(fp, FROM_SP(0), 0x09, FP, SP);
    EXPECT_ROW(fp, UNSPOOL_UNDEFINED, 0x07, FP);
    EXPECT_ROW(fp, UNSPOOL_SAME, 0x80 | FP, 2, 0x08, FP);
    EXPECT_ROW(pc, UNSPOOL_UNDEFINED, 0x07, RA);
    EXPECT_ROW(pc, FROM_FP(0), 0x09, RA, FP);
}

TEST(restoring_goes_back_to_the_cie)
{
    EXPECT_ROW(fp, UNSPOOL_SAME, 0x80 | FP, 2, 0xc0 | FP);
    EXPECT_ROW(pc, SAVED_AT(-W), 0x80 | RA, 5, 0xc0 | RA);
    EXPECT_ROW(pc, SAVED_AT(-W), 0x80 | RA, 5, 0x06, RA);
}

TEST(instructions_without_effect_keep_their_length)
{
    EXPECT_ROW(cfa, FROM_SP(40), 0x2e, 0x8e, 0x01, 0x2d, 0x0e, 40);
    EXPECT_ROW(cfa, FROM_SP(40), 0x05, 0xff, 0x7f, 0x0e, 0x10, 0xff, 0x7f, 1, 0x0e, 0x0e, 40);
}

TEST(expressions_are_found_again)
{
    decode(0, BYTES(0x0f, 1, 0x31, 0x10, FP, 1, 0x32, 0x16, RA, 1, 0x33));
    EXPECT(row.cfa & 0xff, UNSPOOL_FROM_EXPRESSION);
    EXPECT(row.fp & 0xff, UNSPOOL_FROM_EXPRESSION | UNSPOOL_PLACE_LOAD);
    EXPECT(row.pc & 0xff, UNSPOOL_FROM_EXPRESSION);
    EXPECT(unspool_load8(row.origin + unspool_place_offset(row.cfa) + 1), 0x31);
    EXPECT(unspool_load8(row.origin + unspool_place_offset(row.fp) + 1), 0x32);
    EXPECT(unspool_load8(row.origin + unspool_place_offset(row.pc) + 1), 0x33);
}

TEST(each_advance_starts_a_row)
{
    for (unsigned offset = 0; offset < 24; offset++) {
        decode(offset, BYTES(0x42, 0x0e, 32, 0x02, 2, 0x0e, 48, 0x03, HALF(2), 0x0e, 64, 0x04,
                             SMALL4(2), 0x0e, 80, 0x1d, SMALL8(2), 0x0e, 96));
        EXPECT(row.cfa, FROM_SP(16 + offset / 4 * 16));
        EXPECT(row.row_end, CODE + (offset < 20 ? offset / 4 * 4 + 4 : 0x100000));
    }
}

TEST(set_loc_starts_a_row)
{
    uint8_t program[3 + UNSPOOL_WORD] = {0x01, [1 + UNSPOOL_WORD] = 0x0e, 32};
    program[UNSPOOL_BIG_ENDIAN ? UNSPOOL_WORD - 1 : 2] = (CODE + 0x100) >> 8;
    decode(0xfe, program, sizeof program);
    EXPECT(row.cfa, FROM_SP(16));
    decode(0x100, program, sizeof program);
    EXPECT(row.cfa, FROM_SP(32));
}

TEST(remembered_states_nest_and_hold_the_cfa)
{
    EXPECT_ROW(cfa, FROM_SP(32), 0x0a, 0x0e, 32, 0x0a, 0x0c, FP, 0, 0x0b);
    EXPECT_ROW(cfa, FROM_SP(16), 0x0a, 0x0e, 32, 0x0a, 0x0c, FP, 0, 0x0b, 0x0b);
    EXPECT_ROW(fp, SAVED_AT(-2 * W), 0x80 | FP, 2, 0x0a, 0xc0 | FP, 0x0b);
}

TEST(the_pool_of_states_fills)
{
    uint8_t remember[UNSPOOL_CFI_STATES + 1];
    for (size_t i = 0; i < sizeof remember; i++)
        remember[i] = 0x0a;
    decode(0, remember, UNSPOOL_CFI_STATES);
    EXPECT(row.stop, UNSPOOL_OK);
    decode(0, remember, sizeof remember);
    EXPECT(row.stop, UNSPOOL_POOL_FULL);
}

TEST(damaged_programs_are_named)
{
    EXPECT_STOP(UNSPOOL_BAD_TABLE, 0x0b);
    EXPECT_STOP(UNSPOOL_BAD_TABLE, 0x3f, 0, 0);
    EXPECT_STOP(UNSPOOL_BAD_TABLE, 0x0e);
    EXPECT_STOP(UNSPOOL_BAD_TABLE, 0x0e, 0x80);
    EXPECT_STOP(UNSPOOL_BAD_TABLE, 0x04, 0, 0);
    EXPECT_STOP(UNSPOOL_BAD_TABLE, 0x0f, 9, 0x30);
    EXPECT_STOP(UNSPOOL_BAD_TABLE, 0x0e, 0xff, 0xff, 0xff, 0x7f);
    EXPECT_STOP(UNSPOOL_BAD_TABLE, 0x80 | FP, 0xff, 0xff, 0xff, 0x0f);
}
