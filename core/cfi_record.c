/* The headers of CIEs and FDEs. */
#include "cfi_record.h"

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
        unspool_word size = unspool_read_uleb(contents);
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
            if ((encoding & UNSPOOL_PE_SIZE_MASK) == UNSPOOL_PE_DATA4 &&
                (encoding & UNSPOOL_PE_BASE_MASK) <= UNSPOOL_PE_PCREL)
                unspool_skip(&data, 4);
            else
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

bool unspool_cfi_read_cie(struct unspool_cfi *cfi, unspool_word address)
{
    struct unspool_cie *cie = &cfi->cie;
    struct unspool_bytes contents;
    unspool_word parent;
    cie->address = 0;
    cfi->has_short_row = cfi->short_row_is_whole = false;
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

    cie->code_alignment = unspool_read_uleb(&contents);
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

void unspool_cfi_read_range(const struct unspool_cfi *cfi, struct unspool_fde *fde)
{
    unsigned encoding = cfi->cie.pointer_encoding;
    fde->start = unspool_read_pointer(cfi, &fde->program, encoding, 0);
    fde->size = unspool_read_pointer(cfi, &fde->program, encoding & UNSPOOL_PE_FORMAT_MASK, 0);
}

enum unspool_stop unspool_cfi_read_fde(struct unspool_cfi *cfi, unspool_word address,
                                       struct unspool_fde *fde)
{
    return read_fde(cfi, address, fde);
}
