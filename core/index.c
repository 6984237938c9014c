#include "index.h"

enum unspool_stop unspool_undescribed(unspool_word pc, bool interrupted, unspool_word start,
                                      unspool_word next, unspool_word index)
{
    unspool_word address = unspool_lookup_address(pc, interrupted);
    unspool_word end = unspool_stretch_end(start, next, index);
    bool inside = end != 0 && address - start < end - start;
    if (interrupted)
        return inside ? UNSPOOL_NO_UNWIND_INFO : UNSPOOL_UNKNOWN_CODE;

    /* An RTOS plants a function's address under a task, and padding may come before it. */
    if (unspool_arch_code_address(pc) == next &&
        !unspool_arch_follows_call(pc, inside ? start : next))
        return UNSPOOL_NOT_A_CALL;
    /* Start-up code without tables often comes first in the image. */
    return inside || next - address < UNSPOOL_EDGE_OF_CODE ? UNSPOOL_NO_UNWIND_INFO
                                                           : UNSPOOL_UNKNOWN_CODE;
}
