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
    uint32_t shift;   /* lengths count units of 1 << shift bytes */
    uint32_t side;    /* the offset of the names' pairs, or of the lines' scopes */
    uint32_t by_name; /* in the names: the offset of the hash table, or 0 */
};

/* A text is a count and that many bytes. Printable ASCII stands for itself. Any other byte has a
 * pair of bytes that it stands for, or one that starts with the byte itself. */
enum {
    UNSPOOL_FIRST_PAIR = 127,
    UNSPOOL_PAIRS = 161, /* from 127 to 255, then from 0 to 31 */
    UNSPOOL_PAIR_DEPTH = 16,
    UNSPOOL_TEXT_MAX = 1000
};

/* A row is one byte, (change << UNSPOOL_LENGTH_BITS) | (length - 1), and then its operands. */
enum {
    UNSPOOL_LENGTH_BITS = 3,
    UNSPOOL_LONG_LENGTH = (1 << UNSPOOL_LENGTH_BITS) - 1, /* an operand adds to it */
    UNSPOOL_CHANGES = 256 >> UNSPOOL_LENGTH_BITS,

    /* Lower changes add (change - UNSPOOL_LINE_BIAS) to the line. */
    UNSPOOL_ROW_GAP = UNSPOOL_CHANGES - 5, /* code without a line */
    UNSPOOL_ROW_RESUME =
        UNSPOOL_CHANGES - 4, /* back to the scope and line before the last switch */
    UNSPOOL_ROW_RETURN = UNSPOOL_CHANGES - 3, /* the same, and an operand adds to the line */
    UNSPOOL_ROW_SCOPE = UNSPOOL_CHANGES - 2,  /* a switch: operands add to the scope and the line */
    UNSPOOL_ROW_LINE = UNSPOOL_CHANGES - 1,   /* an operand adds to the line */
    UNSPOOL_LINE_BIAS = 10,

    UNSPOOL_MAX_INLINED = 255
};

#endif
