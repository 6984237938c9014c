/* The headers of CIEs and FDEs. */
#include "cfi.h"

#ifdef UNSPOOL_SNAPSHOT
#define IS_DEBUG_FRAME(cfi) ((cfi)->is_debug_frame)
#else
#define IS_DEBUG_FRAME(cfi) false /* it is never loaded */
#endif

enum {
    LENGTH_AND_ID = 8,
    LONG_LENGTH_AND_MARK = 12
};

UNSPOOL_INLINE uint32_t load_field(unspool_word address)
{
    return (uint32_t)unspool_load_unaligned(address, 4);
}

UNSPOOL_INLINE bool open_record(const struct unspool_cfi *cfi, unspool_word address,
                                struct unspool_bytes *contents, unspool_word *cie)
{
    if (address < cfi->start || address >= cfi->end || cfi->end - address < LENGTH_AND_ID)
        return false;
    unspool_word length = load_field(address);
    unspool_word id_at = address + 4;
    unspool_word id_size = 4;
    if (UNSPOOL_UNLIKELY(length == UINT32_MAX)) {
        if (cfi->end - address < LONG_LENGTH_AND_MARK)
            return false;
        length = (unspool_word)unspool_load_unaligned(id_at, 8);
        id_at += 8;
        id_size = IS_DEBUG_FRAME(cfi) ? 8 : 4;
    }
    if (length < id_size || length > cfi->end - id_at)
        return false;

    *contents = (struct unspool_bytes){id_at + id_size, id_at + length};
    uint32_t id = load_field(id_at + (UNSPOOL_BIG_ENDIAN ? id_size - 4 : 0));
    if (IS_DEBUG_FRAME(cfi))
        *cie = id == UINT32_MAX ? 0 : cfi->start + id;
    else
        *cie = id == 0 ? 0 : id_at - id;
    return true;
}

bool unspool_cfi_open_record(const struct unspool_cfi *cfi, unspool_word address,
                             struct unspool_bytes *contents, unspool_word *cie)
{
    return open_record(cfi, address, contents, cie);
}

static bool read_augmentation(struct unspool_cfi *cfi, struct unspool_bytes letters,
                              struct unspool_bytes *contents)
{
    struct unspool_cie *cie = &cfi->cie;
    struct unspool_bytes data = {contents->at, contents->at};
    unsigned letter = unspool_read8(&letters);

    cie->pointer_encoding = UNSPOOL_PE_WORD;
    cie->lsda_encoding = UNSPOOL_PE_OMIT;
    cie->personality_at = 0;
    cie->is_signal_frame = false;
    cie->has_augmentation_data = letter == 'z';
    if (letter == 'z') {
        unspool_word size = unspool_read_leb(contents, false);
        data.at = contents->at;
        if (!unspool_skip(contents, size))
            return false;
        data.end = contents->at;
        letter = unspool_read8(&letters);
    }
    for (; letter != 0; letter = unspool_read8(&letters)) {
        if (letter == 'R') {
            cie->pointer_encoding = (uint8_t)unspool_read8(&data);
        } else if (letter == 'P') {
            cie->personality_at = data.at;
            unsigned encoding = unspool_read8(&data);
            unspool_read_pointer(cfi, &data, encoding & ~(unsigned)UNSPOOL_PE_INDIRECT, 0);
        } else if (letter == 'L') {
            cie->lsda_encoding = (uint8_t)unspool_read8(&data);
        } else if (letter == 'S') {
            cie->is_signal_frame = true;
        } else if (letter != 'B' && letter != 'G') { /* AArch64's signing key and stack tags */
            return false;
        }
    }
    return !unspool_bytes_failed(&data);
}

UNSPOOL_NOINLINE static bool read_cie(struct unspool_cfi *cfi, unspool_word address)
{
    struct unspool_cie *cie = &cfi->cie;
    struct unspool_bytes contents;
    unspool_word parent;
    cie->address = 0;
    cfi->has_short_row = false;
    if (!unspool_cfi_open_record(cfi, address, &contents, &parent) || parent != 0)
        return false;

    unsigned version = unspool_read8(&contents);
    struct unspool_bytes letters = contents;
    while (unspool_read8(&contents) != 0)
        continue;
    if (version == 4) {
        unsigned address_size = unspool_read8(&contents);
        unsigned segment_size = unspool_read8(&contents);
        if (address_size != UNSPOOL_WORD || segment_size != 0)
            return false;
    } else if (version != 1 && version != 3) {
        return false;
    }

    cie->code_alignment = unspool_read_leb(&contents, false);
    cie->data_alignment = unspool_read_leb(&contents, true);
    unspool_word returns_in =
        version == 1 ? unspool_read8(&contents) : unspool_read_leb(&contents, false);
    cie->return_column = (uint8_t)unspool_arch_column(returns_in);
    if (cie->return_column == UNSPOOL_NO_COLUMN || unspool_bytes_failed(&contents) ||
        !read_augmentation(cfi, letters, &contents))
        return false;
    cie->program = contents;
    cie->address = address;
    return true;
}

UNSPOOL_NOINLINE static void read_any_range(const struct unspool_cfi *cfi, struct unspool_fde *fde)
{
    unsigned encoding = cfi->cie.pointer_encoding;
    fde->start = unspool_read_pointer(cfi, &fde->program, encoding, 0);
    fde->size = unspool_read_pointer(cfi, &fde->program, encoding & UNSPOOL_PE_FORMAT_MASK, 0);
}

enum unspool_stop unspool_cfi_read_fde(struct unspool_cfi *cfi, unspool_word address,
                                       struct unspool_fde *fde)
{
    struct unspool_bytes contents;
    unspool_word cie;
    if (!open_record(cfi, address, &contents, &cie) || cie == 0)
        return UNSPOOL_BAD_TABLE;
    if (UNSPOOL_UNLIKELY(cie != cfi->cie.address) && !read_cie(cfi, cie))
        return UNSPOOL_BAD_TABLE;

    /* Linkers give nearly every FDE this encoding. */
    unsigned usual = UNSPOOL_PE_PCREL | UNSPOOL_PE_SIGNED | UNSPOOL_PE_DATA4;
    if (UNSPOOL_LIKELY(cfi->cie.pointer_encoding == usual && contents.end - contents.at >= 8)) {
        fde->start = contents.at + (unspool_word)(int32_t)load_field(contents.at);
        fde->size = load_field(contents.at + 4);
        contents.at += 8;
    } else {
        fde->program = contents;
        read_any_range(cfi, fde);
        contents = fde->program;
    }
    if (cfi->cie.has_augmentation_data) {
        fde->data = contents.at;
        unspool_word size = unspool_read_uleb(&contents);
        if (size != 0)
            unspool_skip(&contents, size);
    }
    /* Some assemblers leave the instruction set's mode bit in the address. */
    fde->start = unspool_arch_code_address(fde->start);
    fde->program = contents;
    return unspool_bytes_failed(&contents) ? UNSPOOL_BAD_TABLE : UNSPOOL_OK;
}
