/* The tables of the Exception Handling ABI for the ARM Architecture: .ARM.exidx and .ARM.extab. */
#ifndef UNSPOOL_EHABI_H
#define UNSPOOL_EHABI_H

#include "../../core/memory.h"
#include "../../core/rule.h"

enum {
    UNSPOOL_EXIDX_ENTRY_SIZE = 8,
    UNSPOOL_EXIDX_CANTUNWIND = 1
};

struct unspool_exidx {
    unspool_word start, end;
};

/* The code that an index entry covers: one function, or several that the linker merged. */
struct unspool_exidx_entry {
    unspool_word address;
    unspool_word code_start, code_end;
};

UNSPOOL_INLINE unspool_word unspool_prel31(unspool_word address)
{
    return address + (unspool_word)((int32_t)(unspool_load32(address) << 1) >> 1);
}

/* Finds the entry for a frame at `pc`. It is filled in for UNSPOOL_OK alone, which includes an
 * entry that says "cannot unwind" if the extent of its code is certain. */
enum unspool_stop unspool_exidx_search(struct unspool_exidx index, unspool_word pc,
                                       bool interrupted, struct unspool_exidx_entry *entry);

/* Decodes the entry at `address`. Its rule holds at the calls in its code, and need not anywhere
 * else. `rule->code_start` is the caller's to set. */
enum unspool_stop unspool_ehabi_rule(unspool_word address, struct unspool_rule *rule);

/* Sets the personality routine, its data and `info` from the entry at `address`. */
struct unspool_procedure;
void unspool_ehabi_procedure(unspool_word address, struct unspool_procedure *procedure);

/* As unspool_finder. */
enum unspool_stop unspool_exidx_find(struct unspool_exidx index, unspool_word pc, bool interrupted,
                                     struct unspool_rule *rule);

/* The rule of an interrupted frame, from the instructions; `entry` is the one for `pc`. */
enum unspool_stop unspool_exidx_interrupted(struct unspool_exidx index,
                                            const struct unspool_exidx_entry *entry,
                                            unspool_word pc, struct unspool_rule *rule);

UNSPOOL_INLINE struct unspool_exidx unspool_own_exidx(void)
{
    return (struct unspool_exidx){unspool_exidx_start(), unspool_exidx_end()};
}

#endif
