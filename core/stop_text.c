#include "line.h"

#ifndef UNSPOOL_POOL_NAMES
#define UNSPOOL_POOL_NAMES "UNSPOOL_CFI_STATES or UNSPOOL_EXPRESSION_DEPTH"
#endif

/* One string rather than a table of pointers: it is smaller, and needs no relocation. */
static const char texts[] = "complete\0"
                            "too many frames\0"
                            "no unwind table: compile with one, and KEEP it in the link\0"
                            "table not packed: run unspool pack\0"
                            "table of another version: run this version's unspool pack\0"
                            "no unwind information\0"
                            "no known code\0"
                            "damaged return address: no call\0"
                            "stack or frame pointer outside UNSPOOL_RAM\0"
                            "damaged stack or frame pointer\0"
                            "damaged unwind table\0"
                            "raise " UNSPOOL_POOL_NAMES "\0"
                            "a register that is needed was not saved\0"
                            "needs the full walk\0"
                            "caller of interrupted code not proven\0"
                            "registers lost in stacking\0"
                            "secure state\0";

const char *unspool_nth_text(const char *list, unsigned index)
{
    for (; index > 0 && *list; index--) {
        while (*list++)
            continue;
    }
    return list;
}

const char *unspool_stop_text(enum unspool_stop why)
{
    return unspool_nth_text(texts, why);
}
