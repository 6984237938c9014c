#include "bytes.h"

unspool_word unspool_read_fixed(struct unspool_bytes *bytes, unsigned size, bool is_signed)
{
    unspool_word at = bytes->at;
    if (!unspool_skip(bytes, size))
        return 0;
    unspool_word value = 0;
    for (unsigned i = 0; i < size; i++) {
        unsigned byte = unspool_load8(at + (UNSPOOL_BIG_ENDIAN ? i : size - 1 - i));
        if (i == 0 && is_signed && byte >= 0x80)
            value = UNSPOOL_WORD_MAX;
        value = value << 8 | byte;
    }
    return value;
}

unspool_word unspool_read_leb(struct unspool_bytes *bytes, bool is_signed)
{
    unspool_word value = 0;
    unspool_word weight = 1; /* becomes 0 past the word's width */
    unsigned byte;
    do {
        byte = unspool_read8(bytes);
        value += (byte & 0x7f) * weight;
        weight <<= 7;
    } while (byte & 0x80);
    return is_signed && (byte & 0x40) ? value - weight : value;
}
