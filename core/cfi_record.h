/* The common case of reading an FDE, inline for the search of .eh_frame_hdr. */
#ifndef UNSPOOL_CFI_RECORD_H
#define UNSPOOL_CFI_RECORD_H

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

/* Reads the CIE at `address` into `cfi`. */
bool unspool_cfi_read_cie(struct unspool_cfi *cfi, unspool_word address);

/* Reads `start` and `size`, in any encoding, from the front of `program`. */
void unspool_cfi_read_range(const struct unspool_cfi *cfi, struct unspool_fde *fde);

UNSPOOL_INLINE enum unspool_stop read_fde(struct unspool_cfi *cfi, unspool_word address,
                                          struct unspool_fde *fde)
{
    struct unspool_bytes contents;
    unspool_word cie;
    if (!open_record(cfi, address, &contents, &cie) || cie == 0)
        return UNSPOOL_BAD_TABLE;
    if (UNSPOOL_UNLIKELY(cie != cfi->cie.address) && !unspool_cfi_read_cie(cfi, cie))
        return UNSPOOL_BAD_TABLE;

    /* Nearly every FDE has signed four-byte pointers, or whole words. */
    unsigned encoding = cfi->cie.pointer_encoding;
    unspool_word left = contents.end - contents.at;
    if (UNSPOOL_LIKELY((encoding & ~(unsigned)UNSPOOL_PE_PCREL) ==
                           (UNSPOOL_PE_SIGNED | UNSPOOL_PE_DATA4) &&
                       left >= 8)) {
        fde->start = (encoding & UNSPOOL_PE_PCREL ? contents.at : 0) +
                     (unspool_word)(int32_t)load_field(contents.at);
        fde->size = load_field(contents.at + 4);
        contents.at += 8;
    } else if (UNSPOOL_WORD == 8 && left >= 16 &&
               (encoding == UNSPOOL_PE_WORD ||
                encoding == (UNSPOOL_PE_SIGNED | UNSPOOL_PE_DATA8))) {
        fde->start = (unspool_word)unspool_load_unaligned(contents.at, 8);
        fde->size = (unspool_word)unspool_load_unaligned(contents.at + 8, 8);
        contents.at += 16;
    } else {
        fde->program = contents;
        unspool_cfi_read_range(cfi, fde);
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

#endif
