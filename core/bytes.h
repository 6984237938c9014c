/* Reads the numbers of a variable-length record without leaving it. A read past the end gives 0
 * and leaves `at` beyond `end`, so a decoder needs one check, when it is done. */
#ifndef UNSPOOL_BYTES_H
#define UNSPOOL_BYTES_H

#include "memory.h"

struct unspool_bytes {
    unspool_word at, end;
};

UNSPOOL_INLINE bool unspool_bytes_failed(const struct unspool_bytes *bytes)
{
    return bytes->at > bytes->end;
}

UNSPOOL_INLINE void unspool_bytes_fail(struct unspool_bytes *bytes)
{
    bytes->at = bytes->end + 1;
}

/* Moves on by `size` bytes, and says whether they were there. */
UNSPOOL_INLINE bool unspool_skip(struct unspool_bytes *bytes, unspool_word size)
{
    if (UNSPOOL_UNLIKELY(bytes->at > bytes->end || bytes->end - bytes->at < size)) {
        unspool_bytes_fail(bytes);
        return false;
    }
    bytes->at += size;
    return true;
}

UNSPOOL_INLINE unsigned unspool_read8(struct unspool_bytes *bytes)
{
    if (UNSPOOL_LIKELY(bytes->at < bytes->end))
        return unspool_load8(bytes->at++);
    unspool_bytes_fail(bytes);
    return 0;
}

/* The general cases. Values wider than the target's word lose their high bits. */
unspool_word unspool_read_fixed(struct unspool_bytes *bytes, unsigned size, bool is_signed);
unspool_word unspool_read_leb(struct unspool_bytes *bytes, bool is_signed);

/* Nearly every LEB128 is one byte. The copy lets the caller keep `bytes` in registers. */
UNSPOOL_INLINE unspool_word unspool_read_uleb(struct unspool_bytes *bytes)
{
    if (UNSPOOL_LIKELY(bytes->at < bytes->end)) {
        unsigned byte = unspool_load8(bytes->at);
        if (UNSPOOL_LIKELY(byte < 0x80)) {
            bytes->at++;
            return byte;
        }
    }
    struct unspool_bytes copy = {bytes->at, bytes->end};
    unspool_word value = unspool_read_leb(&copy, false);
    bytes->at = copy.at;
    return value;
}

#endif
