/* Decodes unwind descriptors, as chapter 11 of the Itanium Software Conventions and Runtime
 * Architecture Guide defines them. regions.c follows the regions; records.c reads the saves. */
#ifndef UNSPOOL_IA64_REGIONS_H
#define UNSPOOL_IA64_REGIONS_H

#include "../../core/bytes.h"
#include "formats.h"
#include "places.h"

/* Fills in a cleared rule for the instruction in `slot`, from the descriptors in [start, end). */
enum unspool_stop unspool_ia64_decode(unspool_word start, unspool_word end, unspool_word slot,
                                      unspool_word predicates, struct unspool_rule *rule);

/* What records can describe: the columns, with psp as UNSPOOL_SP, and these. */
enum {
    UNSPOOL_IA64_NAT_IN_MEMORY = UNSPOOL_COLUMNS,
    UNSPOOL_IA64_RETURN_LINK,
    UNSPOOL_IA64_INTERRUPTION,
    UNSPOOL_IA64_PREDICATED,
    UNSPOOL_IA64_SUBJECTS
};

/* The slot number that stands for any instruction after a region. */
#define UNSPOOL_IA64_PAST UINT32_MAX

/* What one region's records have said. Where and when a register is saved come in separate
 * records, in any order. Each mask has a bit for each subject. */
struct unspool_ia64_region {
    struct unspool_bytes bytes;
    unspool_word predicates, length, slot;
    unspool_word located;                     /* `where` is set */
    unspool_word timed;                       /* a record has said when */
    unspool_word done;                        /* that was before `slot` */
    unspool_word in_registers, in_spill_area; /* what the spill mask times */
    unspool_word overridden;                  /* by an X record */
    unspool_word spill_mask, spill_base;
    unspool_word next_gr;     /* for a register that has a time but no place */
    unspool_word nat_time[2]; /* when the primary unat went to a register, and to memory */
    bool is_body;
    unspool_place where[UNSPOOL_IA64_SUBJECTS];
};

/* These read a region's header, and the P or X record whose first byte was `code`. Each is false,
 * or fails the region's bytes, if it meets damage. */
bool unspool_ia64_begin_region(struct unspool_ia64_region *region, unspool_word slot);
bool unspool_ia64_read_record(struct unspool_ia64_region *region, unsigned code);

/* Settles what depends on all of a region's records. */
void unspool_ia64_settle_region(struct unspool_ia64_region *region);

#endif
