/* The part of the packed table that restores registers; docs/libunwind.md explains it. Numbers are
 * in the target's byte order and at its natural alignment. */
#ifndef UNSPOOL_HANDLERS_FORMAT_H
#define UNSPOOL_HANDLERS_FORMAT_H

#include "arch.h"

/* Offsets count from the start of the table. */
struct unspool_handlers {
    uint32_t first_region;
    uint32_t functions, function_count;
};

/* Sorted by address. */
struct unspool_handlers_function {
    unspool_word start;
    uint32_t size;
    uint32_t details; /* 0 without a personality routine */
};

struct unspool_handlers_details {
    unspool_word personality, lsda, info;
};

/* The return addresses of one stretch of code. Its records lie before it, and its rows after. */
struct unspool_handlers_region {
    unspool_word start;
    uint32_t size;
    uint32_t next;
    uint16_t pages[]; /* the distance from the region to each page's first row */
};

struct unspool_handlers_row {
    uint16_t last; /* the low bits of the last offset that it covers */
    uint16_t
        record; /* the distance back to a shape, or with UNSPOOL_ROW_LANDS to a landing; or 0 */
};

enum {
    UNSPOOL_HANDLERS_PAGE_BITS = UNSPOOL_EHABI ? 6 : 7, /* Thumb has the most calls to a byte */
    UNSPOOL_ROW_LANDS = 1
};

struct unspool_landing {
    int32_t pad;      /* from the region's start */
    uint16_t shape;   /* as a row's `record` */
    uint16_t catches; /* likewise, or one of these two: */
};

enum {
    UNSPOOL_ONLY_CLEANS = 0,
    UNSPOOL_ASK_PERSONALITY = 1
};

/* A list of them ends with a selector of 0, and then `type` says whether the pad has cleanups. */
struct unspool_catch {
    unspool_word type;
    unspool_signed selector;
};

#endif
