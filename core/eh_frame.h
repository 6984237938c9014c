/* .eh_frame_hdr: the sorted index of .eh_frame (Linux Standard Base, "Exception Frames"). */
#ifndef UNSPOOL_EH_FRAME_H
#define UNSPOOL_EH_FRAME_H

#include "cfi.h"

struct unspool_eh_frame {
    unspool_word entries, count;
    uint8_t encoding, entry_size;
    struct unspool_cfi cfi; /* its `data_base` is the header's address */
};

/* Reads the header at `address`. Neither it nor the records are read at or beyond `limit`. */
enum unspool_stop unspool_eh_frame_open(struct unspool_eh_frame *table, unspool_word address,
                                        unspool_word limit);

/* The same for the firmware's own table. */
enum unspool_stop unspool_eh_frame_open_own(struct unspool_eh_frame *table);

/* Reads the FDE of a frame at `pc`. */
enum unspool_stop unspool_eh_frame_find_fde(struct unspool_eh_frame *table, unspool_word pc,
                                            bool interrupted, struct unspool_fde *fde);

/* As unspool_finder. `is_short` promises that the rule is, which saves time and stack. */
UNSPOOL_INLINE enum unspool_stop unspool_eh_frame_find(struct unspool_eh_frame *table,
                                                       unspool_word pc, bool interrupted,
                                                       struct unspool_rule *rule, bool is_short)
{
    struct unspool_fde fde;
    enum unspool_stop stop = unspool_eh_frame_find_fde(table, pc, interrupted, &fde);
    if (UNSPOOL_UNLIKELY(stop != UNSPOOL_OK))
        return stop;
    unspool_word address = unspool_lookup_address(pc, interrupted);
    stop = is_short ? unspool_cfi_short_rule(&table->cfi, &fde, address, rule)
                    : unspool_cfi_rule(&table->cfi, &fde, address, rule, NULL);
    if (UNSPOOL_UNLIKELY(stop != UNSPOOL_OK))
        return stop;
    return unspool_arch_review_cfi(pc, interrupted, fde.start + fde.size, rule);
}

#endif
