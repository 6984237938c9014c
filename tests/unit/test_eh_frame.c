/* .eh_frame_hdr and the headers of records, in every pointer encoding. */
#include "../../core/eh_frame.h"
#include "cfi_builder.h"

enum {
    USUAL_INDEX = 0x3b,
    FUNCTIONS = 11,
    SPACING = 0x20,
    SIZE = 0x18
};

static struct unspool_eh_frame table;
static unspool_word header, index_at;

static void begin_header(unsigned encoding, unsigned count)
{
    header = unit_begin_table();
    emit_bytes(BYTES(1, 0x1b, 0x03, (uint8_t)encoding));
    emit(8 + count * 16, 4);
    emit(count, 4);
    index_at = here();
    for (unsigned i = 0; i < 2 * count; i++)
        emit(0, 8);
}

static void add_to_index(unsigned encoding, unspool_word value)
{
    unsigned size = (encoding & 7) == 0 ? UNSPOOL_WORD : 1U << ((encoding & 7) - 1);
    value -= (encoding & 0x70) == 0x10 ? index_at : (encoding & 0x70) == 0x30 ? header : 0;
    poke(index_at, (uint64_t)(int64_t)(unspool_signed)value, size);
    index_at += size;
}

static void add_function(unsigned index_encoding, unsigned encoding, unspool_word start,
                         unsigned frame_size)
{
    unspool_word fde = begin_fde(emit_cie(encoding), encoding, start, SIZE, header);
    emit_bytes(BYTES(0, 0x0e, (uint8_t)frame_size));
    end_record(fde);
    add_to_index(index_encoding, start);
    add_to_index(index_encoding, fde);
}

/* The frame size at `address`, or the stop reason negated. */
static int lookup(unspool_word address)
{
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    enum unspool_stop stop = unspool_eh_frame_open(&table, header, here());
    /* In two parts, since the whole may read the code, and these functions have none. */
    struct unspool_fde fde;
    if (stop == UNSPOOL_OK)
        stop = unspool_eh_frame_find_fde(&table, address, true, &fde);
    if (stop == UNSPOOL_OK)
        stop = unspool_cfi_short_rule(&table.cfi, &fde, address, rule);
    return stop == UNSPOOL_OK ? (int)unspool_place_offset(rule->cfa) : -(int)stop;
}

TEST(every_function_is_found_whatever_the_encodings)
{
    static const uint8_t index_encodings[] = {0x3b, 0x3c, 0x3a, 0x1b, 0x1c, 0x00, 0x0c, 0x33};
    static const uint8_t mixed[FUNCTIONS] = {0x1b, 0x00, 0x01, 0x19, 0x1a, 0x1c,
                                             0x0c, 0x32, 0x3b, 0x50, 0x13};
    for (size_t i = 0; i < sizeof index_encodings; i++) {
        for (unsigned count = 1; count <= FUNCTIONS; count++) {
            begin_header(index_encodings[i], count);
            unspool_word code = header + 0x4000;
            for (unsigned n = 0; n < count; n++)
                add_function(index_encodings[i], mixed[n], code + n * SPACING, n + 1);
            for (unsigned n = 0; n < count; n++) {
                EXPECT(lookup(code + n * SPACING), n + 1);
                EXPECT(lookup(code + n * SPACING + SIZE - 4), n + 1);
                EXPECT(lookup(code + n * SPACING + SIZE),
                       n + 1 < count ? -UNSPOOL_NO_UNWIND_INFO : -UNSPOOL_UNKNOWN_CODE);
            }
            EXPECT(lookup(code - 4), -UNSPOOL_UNKNOWN_CODE);
        }
    }
}

TEST(code_on_both_sides_of_the_header_in_either_linkers_order)
{
    for (int lld = 0; lld < 2; lld++) {
        begin_header(USUAL_INDEX, 4);
        const unspool_word starts[] = {header - 0x200000, header - 0x100, header + 0x4000,
                                       header + 0x20000000};
        for (unsigned n = 0; n < 4; n++) {
            unsigned which = (n + (lld ? 2 : 0)) % 4;
            add_function(USUAL_INDEX, 0x1b, starts[which], which + 1);
        }
        for (unsigned n = 0; n < 4; n++)
            EXPECT(lookup(starts[n] + 4), n + 1);
        EXPECT(lookup(header + 0x10000000), -UNSPOOL_UNKNOWN_CODE);
    }
}

static unspool_word read_pointer(unsigned encoding, unspool_word start, bool *failed)
{
    struct unspool_cfi cfi = {.start = start, .end = here(), .data_base = 0x200};
    struct unspool_bytes bytes = {start, here()};
    unspool_word value = unspool_read_pointer(&cfi, &bytes, encoding, 0x300);
    *failed = unspool_bytes_failed(&bytes);
    return value;
}

TEST(pointer_bases_and_indirection)
{
    bool failed;
    unspool_word start = here();
    emit(0xfff0, 2);
    EXPECT(read_pointer(0x02, start, &failed), 0xfff0);
    EXPECT(read_pointer(0x2a, start, &failed), -0x10);
    EXPECT(read_pointer(0x3a, start, &failed), 0x1f0);
    EXPECT(read_pointer(0x4a, start, &failed), 0x2f0);
    EXPECT(failed, false);
    static const uint8_t bad[] = {0x03, 0x05, 0x62, 0x82};
    for (size_t i = 0; i < sizeof bad; i++) {
        read_pointer(bad[i], start, &failed);
        EXPECT(failed, true);
    }

    start = unit_begin_table();
    emit_pointer(0x1b, stack_at(3), 0);
    EXPECT(read_pointer(0x9b, start, &failed), STACK_MARK(3));
    EXPECT(failed, false);
}

static enum unspool_stop read_fde(struct unspool_cfi *cfi, unspool_word cie, unsigned encoding,
                                  const uint8_t *rest, size_t size)
{
    unspool_word record = begin_fde(cie, encoding, 0x1000, SIZE, 0);
    emit_bytes(rest, size);
    end_record(record);
    *cfi = (struct unspool_cfi){.start = cie, .end = here()};
    struct unspool_fde fde;
    enum unspool_stop stop = unspool_cfi_read_fde(cfi, record, &fde);
    if (stop == UNSPOOL_OK) {
        EXPECT(fde.start, 0x1000);
        EXPECT(fde.size, SIZE);
        EXPECT(fde.program.at, here() - 1);
    }
    return stop;
}

TEST(versions_and_augmentations)
{
    struct unspool_cfi cfi;
    for (unsigned version = 0; version <= 5; version++) {
        bool exists = version == 1 || version == 3 || version == 4;
        EXPECT(read_fde(&cfi, end_cie(begin_cie(version, "")), 0, BYTES(0)),
               exists ? UNSPOOL_OK : UNSPOOL_BAD_TABLE);
    }

    unspool_word cie = begin_cie(1, "zPLRSB");
    emit_bytes(BYTES(5, 0x9a, 0x12, 0x34, 0x03, 0x02));
    EXPECT(read_fde(&cfi, end_cie(cie), 0x02, BYTES(4, 1, 2, 3, 4, 0)), UNSPOOL_OK);
    EXPECT(cfi.cie.is_signal_frame, true);

    cie = begin_cie(1, "zQ");
    emit(0, 1);
    EXPECT(read_fde(&cfi, end_cie(cie), 0, BYTES(0, 0)), UNSPOOL_BAD_TABLE);
    EXPECT(read_fde(&cfi, emit_cie(0), 0, BYTES(9, 0)), UNSPOOL_BAD_TABLE);
}

TEST(a_record_with_a_64_bit_length)
{
    struct unspool_cfi cfi = {.start = emit_cie(0)};
    unspool_word record = here();
    emit(UINT32_MAX, 4);
    emit(4 + 2 * UNSPOOL_WORD + 1, 8);
    emit(here() - cfi.start, 4);
    emit(0x1000, UNSPOOL_WORD);
    emit(SIZE, UNSPOOL_WORD);
    emit(0, 1);
    cfi.end = here();
    struct unspool_fde fde;
    EXPECT(unspool_cfi_read_fde(&cfi, record, &fde), UNSPOOL_OK);
    EXPECT(fde.start, 0x1000);
}

TEST(headers_without_an_index)
{
    begin_header(0xff, 0);
    EXPECT(lookup(0x1000), -UNSPOOL_NO_TABLE);
    begin_header(USUAL_INDEX, 0);
    EXPECT(lookup(0x1000), -UNSPOOL_NO_TABLE);
    begin_header(0x01, 1);
    EXPECT(lookup(0x1000), -UNSPOOL_BAD_TABLE);
    begin_header(USUAL_INDEX, 1);
    poke(header, 2, 1);
    EXPECT(lookup(0x1000), -UNSPOOL_BAD_TABLE);
}

/* On the host, a read outside the table aborts. */
TEST(no_damaged_byte_leads_outside_the_table)
{
    unsigned changed = 0;
    for (unspool_word offset = 0;; offset++) {
        for (unsigned flip = 1; flip < 256; flip = 2 * flip + 1) {
            begin_header(USUAL_INDEX, 2);
            add_function(USUAL_INDEX, 0x1b, header + 0x4000, 1);
            add_function(USUAL_INDEX, 0x1b, header + 0x4000 + SPACING, 2);
            if (header + offset == here()) {
                EXPECT(changed > 100, true);
                return;
            }
            poke(header + offset, unspool_load8(header + offset) ^ flip, 1);
            changed += lookup(header + 0x4000 + SPACING) != 2;
        }
    }
}
