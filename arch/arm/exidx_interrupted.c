#include "../../core/arch.h"

#if UNSPOOL_ARM32
#include "ehabi.h"

enum unspool_stop unspool_exidx_interrupted(struct unspool_exidx index,
                                            const struct unspool_exidx_entry *entry,
                                            unspool_word pc, struct unspool_rule *rule)
{
    (void)index, (void)entry, (void)pc, (void)rule;
    return UNSPOOL_UNPROVEN;
}
#endif
