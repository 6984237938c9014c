/* The layout of the packed table's names and lines; docs/symbols.md explains it. Offsets count from
 * the start of their part. */
#ifndef UNSPOOL_SYMBOLS_FORMAT_H
#define UNSPOOL_SYMBOLS_FORMAT_H

#include <stdint.h>

/* Each part divides the code into stretches, and lists them in blocks. After this struct come
 * `blocks` + 1 words, the first address of each block and the end of the last, and then the 32-bit
 * offset of each block. */
struct unspool_packed_part {
    uint32_t blocks;
    uint32_t shift; /* lengths count units of 1 << shift bytes */
    uint32_t side;  /* the offset of the names' pairs, or of the lines' scopes */
    /* In the names: the hash table of symbols_hash.h, or zeros. */
    uint32_t first_bucket, buckets;
    uint32_t unused; /* aligns the words that follow */
};

/* A number is in groups of 7 bits, highest first, with the top bit set in all bytes but the last. A
 * signed number n is 2n, or -2n - 1 if it is negative.
 *
 * A text is a number and that many codes. At `side` in the names lie a number and that many pairs
 * of codes. The lowest codes stand for those pairs, and the others for (UNSPOOL_CODE_SUM - code).
 */
enum {
    UNSPOOL_CODE_SUM = 255 + ' ',
    UNSPOOL_PAIR_DEPTH = 16,
    UNSPOOL_TEXT_MAX = 1000
};

/* A row is one byte, (change << UNSPOOL_LENGTH_BITS) | (length - 1), and then its operands. */
enum {
    UNSPOOL_LENGTH_BITS = 3,
    UNSPOOL_LONG_LENGTH = (1 << UNSPOOL_LENGTH_BITS) - 1, /* an operand adds to it */
    UNSPOOL_CHANGES = 256 >> UNSPOOL_LENGTH_BITS,

    /* Lower changes add (change - UNSPOOL_LINE_BIAS) to the line. */
    UNSPOOL_ROW_GAP = UNSPOOL_CHANGES - 4, /* code without a line */
    /* These end with an operand that adds to the line. */
    UNSPOOL_ROW_LINE = UNSPOOL_CHANGES - 3,
    UNSPOOL_ROW_RETURN =
        UNSPOOL_CHANGES - 2,                 /* back to the scope and line before the last switch */
    UNSPOOL_ROW_SCOPE = UNSPOOL_CHANGES - 1, /* a switch: an operand adds to the scope */
    UNSPOOL_LINE_BIAS = 10,

    UNSPOOL_MAX_INLINED = 255
};

#endif
