/* A table format, as the walk and the reports see it. The firmware picks one at link time. */
#ifndef UNSPOOL_READER_H
#define UNSPOOL_READER_H

#include "rule.h"

struct unspool_line;

/* What ties a report to the ELF that it came from. */
struct unspool_identity {
    const char *format;
    unspool_word base; /* the table's address */
    uint32_t id;
};

/* Fills in `rule` for a frame at `pc`. UNSPOOL_NO_UNWIND_INFO means that `pc` is in the image. */
typedef enum unspool_stop unspool_finder(unspool_word pc, bool interrupted,
                                         struct unspool_rule *rule);

struct unspool_reader {
    unspool_finder *find;
    unspool_evaluator *evaluate; /* NULL if the format has no expressions */
    void (*identify)(struct unspool_identity *identity);
    /* NULL if the format has no names. Prints a level of unspool_locate() for the frame at `pc`,
     * and returns how many inlined calls there are to print. */
    unsigned (*describe)(struct unspool_line *line, unspool_word pc, unspool_word address,
                         unsigned level);
};

/* The hash of the aligned 32-bit words in [start, end), continuing `hash`. */
uint32_t unspool_hash_memory(uint32_t hash, unspool_word start, unspool_word end);

/* The hash of the code around `address`, continuing the image's id. */
enum {
    UNSPOOL_MARK_BLOCK = 32
};

UNSPOOL_INLINE uint32_t unspool_hash_code(uint32_t id, unspool_word address)
{
    unspool_word block = address - address % UNSPOOL_MARK_BLOCK;
    return unspool_hash_memory(id, block, block + UNSPOOL_MARK_BLOCK);
}

#endif
