/* Which unwind table and gp cover an address, and which entry of that table. */
#ifndef UNSPOOL_IA64_IMAGE_H
#define UNSPOOL_IA64_IMAGE_H

#include "../../core/memory.h"
#include "../../core/reader.h"
#include "../../core/step.h"
#include "places.h"

/* The words of an image's anchor, which the linker fills in; see anchor.S. */
enum unspool_ia64_anchor_word {
    UNSPOOL_IA64_FROM_SEGMENT, /* the anchor's distance from the segment base */
    UNSPOOL_IA64_FROM_GP,
    UNSPOOL_IA64_INFO_START,
    UNSPOOL_IA64_INFO_END,
    UNSPOOL_IA64_TABLE_START,
    UNSPOOL_IA64_TABLE_END
};

UNSPOOL_INLINE unspool_word unspool_ia64_anchor_word(unspool_word anchor,
                                                     enum unspool_ia64_anchor_word word)
{
    return unspool_load_word(anchor + UNSPOOL_WORD * word);
}

UNSPOOL_INLINE unspool_word unspool_ia64_own_anchor(void)
{
#ifdef UNSPOOL_SNAPSHOT
    return unspool_snapshot.special[0];
#else
    extern const unspool_word unspool_ia64_anchor[];
    return unspool_opaque(unspool_ia64_anchor);
#endif
}

/* The anchor of the image that `address` belongs to, if it belongs to any. */
UNSPOOL_INLINE unspool_word unspool_ia64_anchor_for(unspool_word address)
{
    (void)address;
    return unspool_ia64_own_anchor();
}

UNSPOOL_INLINE unspool_word unspool_ia64_gp_for(unspool_word address)
{
    unspool_word anchor = unspool_ia64_anchor_for(address);
    return anchor - unspool_ia64_anchor_word(anchor, UNSPOOL_IA64_FROM_GP);
}

enum {
    UNSPOOL_IA64_HAS_HANDLER = 3 /* in `flags`: for the search, for the cleanup, or both */
};

struct unspool_ia64_procedure {
    unspool_word start, end;
    unspool_word info;            /* 0 for a leaf with no entry; the descriptors follow this word */
    unspool_word descriptors_end; /* a personality routine and its data may follow them */
    unsigned flags;
};

/* UNSPOOL_NO_UNWIND_INFO says that `pc` is in the image's code but has no entry. */
enum unspool_stop unspool_ia64_find_procedure(unspool_word pc, bool interrupted,
                                              struct unspool_ia64_procedure *procedure);

/* As an unspool_finder that also gives the procedure. `predicates` has a bit for each of p0-p63,
 * or is 0 if they are unknown. */
enum unspool_stop unspool_ia64_find(unspool_word pc, bool interrupted, struct unspool_rule *rule,
                                    unspool_word predicates,
                                    struct unspool_ia64_procedure *procedure);

/* The step for a return address, with the check that a call precedes it: frames are so alike that a
 * false one would often lead on to the true end. */
unspool_step unspool_ia64_decode_step(unspool_word pc);

/* The parts of a struct unspool_reader. */
unspool_finder unspool_ia64_find_plainly;
void unspool_ia64_identify(struct unspool_identity *identity);

#endif
