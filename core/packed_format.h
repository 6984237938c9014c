/* The layout of the table that `unspool pack` writes; docs/formats.md explains it. Numbers are in
 * the target's byte order. These structs give offsets: nothing is ever read through them. */
#ifndef UNSPOOL_PACKED_FORMAT_H
#define UNSPOOL_PACKED_FORMAT_H

#include <stdint.h>

enum {
    UNSPOOL_PACKED_VERSION = 1
};

/* Offsets count from here, and are 0 for a part that is absent. */
struct unspool_packed_header {
    uint32_t magic;
    uint32_t version; /* 0 until the table is packed */
    uint32_t id;      /* the hash of the code */
    uint32_t first_region;
    uint32_t names, lines;
    uint32_t handlers; /* personality routines and their data, for firmware that throws */
    uint32_t size;
    uint64_t kept_columns; /* the columns that the table describes; others are lost in a caller */
};

/* One stretch of code. In the table come its rows, its steps, this struct, and a halfword for each
 * page, which counts the halfwords from the page's first row up to this struct.
 *
 *     row = (the last instruction that it covers, within the page) << n | (its step's number)
 *
 * A step's number is negative, counts words from this struct, and is cut to n bits. So rows compare
 * as plain numbers, and a page's last row ends the search by itself. */
struct unspool_packed_region {
    uint16_t last_row;  /* ends any search, whatever the rows hold */
    uint16_t reach;     /* the halfwords from the first row */
    int16_t step_mask;  /* the bits that are set in every step's number */
    uint16_t key_shift; /* 16 - log2(the size of a page) */
    uint64_t start;
    uint32_t size;
    uint32_t next;
    uint32_t
        rules; /* the offset of a list with each step's whole rule, or 0 if the step says all */
};

enum {
    UNSPOOL_PACKED_INDEX_AT = 28, /* the end of a region's fields */
    UNSPOOL_PACKED_LAST_ROW = 0xffff
};

/* A whole rule. `count` column numbers follow, a byte each; then, aligned, as many places. */
struct unspool_packed_rule {
    uint32_t cfa;
    uint8_t interrupts, count;
};

enum {
    UNSPOOL_PACKED_COLUMNS_AT = 6
};

#endif
