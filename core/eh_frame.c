#include "eh_frame.h"

#include "cfi_record.h"
#include "hash.h"
#include "index.h"
#include "ram.h"
#include "reader.h"

enum {
    HEADER_VERSION = 1,
    USUAL_ENCODING = UNSPOOL_PE_DATAREL | UNSPOOL_PE_SIGNED | UNSPOOL_PE_DATA4,
    USUAL_ENTRY_SIZE = 8,
    USUAL_HEADER_SIZE = 12
};

/* The version, then the encodings of the section's address, of the count, and of the entries. */
#define USUAL_HEADER (UNSPOOL_BIG_ENDIAN ? 0x011b033bU : 0x3b031b01U)

enum unspool_stop unspool_eh_frame_open(struct unspool_eh_frame *table, unspool_word address,
                                        unspool_word limit)
{
    struct unspool_cfi *cfi = &table->cfi;
    struct unspool_bytes header = {address, limit};
    table->count = 0;
    cfi->start = cfi->end = 0;
    cfi->data_base = address;
    cfi->is_debug_frame = false;
    cfi->cie.address = 0;

    /* What every linker writes. A throw opens the table again after each cleanup. */
    if (UNSPOOL_LIKELY(address % 4 == 0 && address < limit &&
                       limit - address >= USUAL_HEADER_SIZE &&
                       unspool_load32(address) == USUAL_HEADER)) {
        unspool_word entries = unspool_load32(address + 8);
        cfi->start = address + 4 + (unspool_word)(int32_t)unspool_load32(address + 4);
        cfi->end = limit;
        table->encoding = USUAL_ENCODING;
        table->entries = address + USUAL_HEADER_SIZE;
        table->entry_size = USUAL_ENTRY_SIZE;
        if (entries - 1 < UINT32_MAX / 16 &&
            entries <= (limit - table->entries) / USUAL_ENTRY_SIZE) {
            table->count = entries;
            return UNSPOOL_OK;
        }
    }

    unsigned version = unspool_read8(&header);
    unsigned section_encoding = unspool_read8(&header);
    unsigned count_encoding = unspool_read8(&header);
    table->encoding = (uint8_t)unspool_read8(&header);
    if (version != HEADER_VERSION)
        return UNSPOOL_BAD_TABLE;
    if (count_encoding == UNSPOOL_PE_OMIT || table->encoding == UNSPOOL_PE_OMIT)
        return UNSPOOL_NO_TABLE;

    cfi->start = unspool_read_pointer(cfi, &header, section_encoding, 0);
    cfi->end = limit;
    unspool_word count = unspool_read_pointer(cfi, &header, count_encoding, 0);
    table->entries = header.at;
    table->entry_size = (uint8_t)(2 * unspool_pointer_size(table->encoding));
    if (table->entry_size == 0 || count > UINT32_MAX / 16 ||
        !unspool_skip(&header, count * table->entry_size))
        return UNSPOOL_BAD_TABLE;
    table->count = count;
    return count == 0 ? UNSPOOL_NO_TABLE : UNSPOOL_OK;
}

enum unspool_stop unspool_eh_frame_open_own(struct unspool_eh_frame *table)
{
    unspool_word address = unspool_eh_frame_hdr_address();
    if (address == 0)
        return UNSPOOL_NO_TABLE;
    /* Nothing says where .eh_frame ends. In flash it is trusted; in RAM, damage may reach it. */
    unspool_word in_ram = unspool_ram_left(address);
    return unspool_eh_frame_open(table, address, in_ram ? address + in_ram : UNSPOOL_WORD_MAX - 1);
}

UNSPOOL_NOINLINE static unspool_word read_field(const struct unspool_eh_frame *table,
                                                unspool_word at)
{
    struct unspool_bytes field = {at, at + table->entry_size / 2};
    return unspool_read_pointer(&table->cfi, &field, table->encoding, 0);
}

/* Addresses are compared by their distance from the first entry's: where code lies on both sides
 * of the header, GNU ld and lld start the same circular order at different points. */
UNSPOOL_NOINLINE static unspool_word search_any_encoding(const struct unspool_eh_frame *table,
                                                         unspool_word address)
{
    unspool_word entry = table->entries;
    unspool_word first = read_field(table, entry);
    UNSPOOL_SEARCH(entry, table->count, table->entry_size, probe,
                   read_field(table, probe) - first <= address - first);
    return entry;
}

UNSPOOL_INLINE unspool_word search_usual_encoding(const struct unspool_eh_frame *table,
                                                  unspool_word address)
{
    unspool_word entry = table->entries;
    uint32_t first = unspool_load32(entry);
    uint32_t wanted = (uint32_t)(address - table->cfi.data_base) - first;
    UNSPOOL_SEARCH(entry, table->count, USUAL_ENTRY_SIZE, probe,
                   unspool_load32(probe) - first <= wanted);
    return entry;
}

UNSPOOL_NOINLINE static enum unspool_stop explain_gap(const struct unspool_eh_frame *table,
                                                      unspool_word pc, bool interrupted,
                                                      unspool_word entry)
{
    unspool_word next = entry + table->entry_size;
    if (next == table->entries + table->count * table->entry_size)
        next = table->entries;
    return unspool_undescribed(pc, interrupted, unspool_arch_code_address(read_field(table, entry)),
                               unspool_arch_code_address(read_field(table, next)),
                               table->cfi.data_base);
}

enum unspool_stop unspool_eh_frame_find_fde(struct unspool_eh_frame *table, unspool_word pc,
                                            bool interrupted, struct unspool_fde *fde)
{
    unspool_word address = unspool_lookup_address(pc, interrupted);
    /* An entry may carry the instruction set's mode bit. */
    unspool_word key = address | (UNSPOOL_CODE_ALIGN_BITS > 0);
    unspool_word entry;
    unspool_word record;
    if (UNSPOOL_LIKELY(table->encoding == USUAL_ENCODING && table->entries % 4 == 0)) {
        entry = search_usual_encoding(table, key);
        record = table->cfi.data_base + (unspool_word)(int32_t)unspool_load32(entry + 4);
    } else {
        entry = search_any_encoding(table, key);
        record = read_field(table, entry + table->entry_size / 2);
    }

    enum unspool_stop stop = read_fde(&table->cfi, record, fde);
    if (UNSPOOL_UNLIKELY(stop != UNSPOOL_OK))
        return stop;
    if (UNSPOOL_UNLIKELY(address - fde->start >= fde->size))
        return explain_gap(table, pc, interrupted, entry);
    return UNSPOOL_OK;
}

static enum unspool_stop find_in_own_table(unspool_word pc, bool interrupted,
                                           struct unspool_rule *rule)
{
    struct unspool_eh_frame table;
    enum unspool_stop stop = unspool_eh_frame_open_own(&table);
    return stop != UNSPOOL_OK ? stop : unspool_eh_frame_find(&table, pc, interrupted, rule, false);
}

static void identify(struct unspool_identity *identity)
{
    struct unspool_eh_frame table;
    identity->format = "eh_frame";
    identity->base = unspool_eh_frame_hdr_address();
    identity->id = UNSPOOL_HASH_START;
    if (unspool_eh_frame_open_own(&table) == UNSPOOL_OK && table.entries % 4 == 0)
        identity->id = unspool_hash_memory(identity->id, table.entries,
                                           table.entries + table.count * table.entry_size);
}

const struct unspool_reader unspool_eh_frame_reader = {find_in_own_table, unspool_cfi_evaluate,
                                                       identify, NULL};
