/* unspool_backtrace() over .ARM.exidx. */
#include "../../core/arch.h"

#if UNSPOOL_ARM32
#include "../../core/reader.h"
#include "../../core/step.h"
#include "ehabi_decode.h"
#include "exidx_search.h"

extern const struct unspool_reader unspool_exidx_reader;
#define READER unspool_exidx_reader

enum {
    THUMB_FP = 7,
    ARM_FP = 11,
    NOT_SAVED = 1 /* no slot's offset */
};

struct table {
    char unused;
};

UNSPOOL_INLINE void begin_table(struct table *table)
{
    (void)table;
}

/* Goes straight from the instructions to a step, if they are of the kind that compilers emit. */
UNSPOOL_INLINE unspool_step step_of_entry(unspool_word entry)
{
    struct ehabi_reader from = {0};
    if (ehabi_open(entry, &from) != UNSPOOL_OK)
        return UNSPOOL_STEP_USE_RULE;
    unsigned base = 0;
    unspool_word offset = 0;
    unspool_word lr_at = NOT_SAVED;
    unspool_word fp_at[] = {NOT_SAVED, NOT_SAVED};

    for (;;) {
        unspool_word operand = 0;
        unspool_word bytes = 0;
        enum ehabi_action action = ehabi_decode(&from, &operand, &bytes);
        if (action == EHABI_ADD) {
            offset += operand;
        } else if (action == EHABI_POP &&
                   !(operand & (1U << UNSPOOL_ARM_SP | 1U << UNSPOOL_ARM_PC))) {
            if (operand >> THUMB_FP & 1)
                fp_at[0] = offset + unspool_ehabi_nibble_bytes[operand >> 4 & 7];
            offset += bytes;
            if (UNSPOOL_FRAME_POINTERS > 1 && (operand >> ARM_FP & 1))
                fp_at[1] = offset - unspool_ehabi_nibble_bytes[operand >> ARM_FP];
            if (operand >> UNSPOOL_ARM_LR)
                lr_at = offset - 4;
        } else if (action == EHABI_DONE) {
            break;
        } else if (action == EHABI_SET && (lr_at & fp_at[0] & fp_at[1]) == NOT_SAVED &&
                   (operand == THUMB_FP || (UNSPOOL_FRAME_POINTERS > 1 && operand == ARM_FP))) {
            base = operand == THUMB_FP ? 1 : 2;
            offset = 0;
        } else {
            return UNSPOOL_STEP_USE_RULE;
        }
    }

    unspool_step step = unspool_step_make(base, lr_at, offset - lr_at - 4);
    for (unsigned i = 0; i < UNSPOOL_FRAME_POINTERS; i++) {
        if (fp_at[i] != NOT_SAVED)
            step = unspool_step_add_saved(step, i, lr_at - fp_at[i]);
    }
    return step;
}

UNSPOOL_INLINE unspool_step decode_step(struct table *table, unspool_word pc,
                                        unspool_word *code_start)
{
    (void)table;
    struct unspool_exidx index = unspool_own_exidx();
    unspool_word address = unspool_lookup_address(pc, false);
    if (index.end - index.start < UNSPOOL_EXIDX_ENTRY_SIZE)
        return unspool_stop_step(UNSPOOL_NO_TABLE);
    unspool_word entry = unspool_exidx_entry_for(index, address);
    unspool_word start = unspool_exidx_code(entry);

    /* Anything but the first few KB under an entry with a rule takes the careful search. */
    if (UNSPOOL_UNLIKELY(address - start >= UNSPOOL_EDGE_OF_CODE ||
                         unspool_load32(entry + 4) == UNSPOOL_EXIDX_CANTUNWIND)) {
        struct unspool_exidx_entry found;
        enum unspool_stop stop = unspool_exidx_search(index, pc, false, &found);
        if (stop != UNSPOOL_OK)
            return unspool_stop_step(stop);
    }
    *code_start = start;
    return step_of_entry(entry);
}

#include "../../core/trace_cached.h"

size_t unspool_exidx_trace(struct unspool_trace *trace)
{
    return trace_cached(trace);
}
#endif
