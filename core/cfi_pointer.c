/* The pointer encodings of .eh_frame and .eh_frame_hdr. */
#include "cfi.h"
#include "ram.h"

unsigned unspool_pointer_size(unsigned encoding)
{
    unsigned size = encoding & UNSPOOL_PE_SIZE_MASK;
    if (size == UNSPOOL_PE_WORD)
        return UNSPOOL_WORD;
    return size >= UNSPOOL_PE_DATA2 && size <= UNSPOOL_PE_DATA8 ? 1U << (size - 1) : 0;
}

static unspool_word follow(const struct unspool_cfi *cfi, struct unspool_bytes *bytes,
                           unspool_word address)
{
    struct unspool_bytes target = {address, cfi->end};
    if (address < cfi->start || address >= cfi->end)
        target.end = address + unspool_ram_left(address);
    unspool_word value = unspool_read_fixed(&target, UNSPOOL_WORD, false);
    if (target.at != address + UNSPOOL_WORD || unspool_bytes_failed(&target))
        unspool_bytes_fail(bytes);
    return value;
}

unspool_word unspool_read_pointer(const struct unspool_cfi *cfi, struct unspool_bytes *bytes,
                                  unsigned encoding, unspool_word function)
{
    unspool_word value = 0;
    switch (encoding & UNSPOOL_PE_BASE_MASK) {
    case 0:
    case UNSPOOL_PE_TEXTREL: /* none of these processors' ABIs gives text a base */
        break;
    case UNSPOOL_PE_PCREL:
        value = bytes->at;
        break;
    case UNSPOOL_PE_DATAREL:
        value = cfi->data_base;
        break;
    case UNSPOOL_PE_FUNCREL:
        value = function;
        break;
    case UNSPOOL_PE_ALIGNED:
        unspool_skip(bytes, -bytes->at % UNSPOOL_WORD);
        break;
    default:
        unspool_bytes_fail(bytes);
    }

    bool is_signed = encoding & UNSPOOL_PE_SIGNED;
    unsigned size = unspool_pointer_size(encoding);
    if (size != 0)
        value += unspool_read_fixed(bytes, size, is_signed);
    else if ((encoding & UNSPOOL_PE_SIZE_MASK) == UNSPOOL_PE_LEB)
        value += unspool_read_leb(bytes, is_signed);
    else
        unspool_bytes_fail(bytes);

    if ((encoding & UNSPOOL_PE_INDIRECT) && !unspool_bytes_failed(bytes))
        return follow(cfi, bytes, value);
    return value;
}
