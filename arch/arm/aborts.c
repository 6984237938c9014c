#include "../../core/arch.h"

#if UNSPOOL_AARCH64 || UNSPOOL_CORTEX_AR
#include "../../core/line.h"
#include "aborts.h"

/* A text for every four codes. */
static const char texts[] = "address out of range\0"
                            "no mapping\0"
                            "access flag clear\0"
                            "protection fault\0"
                            "bus error\0"
                            "bus error in the page tables\0"
                            "parity or ECC error\0"
                            "parity or ECC error in the page tables\0"
                            "unaligned access\0";

const char *unspool_abort_text(unsigned status)
{
    if (status >= UNSPOOL_ABORT_DOMAIN)
        return "domain fault";
    if (status == UNSPOOL_ABORT_TLB_CONFLICT)
        return "TLB conflict";
    if (status == UNSPOOL_ABORT_DEBUG)
        return "breakpoint or watchpoint";
    if (UNSPOOL_WORD == 8 && status == UNSPOOL_ABORT_LATE_EXTERNAL)
        return "wrong memory tag";
    return status <= UNSPOOL_ABORT_ALIGNMENT ? unspool_nth_text(texts, status / 4) : "fault";
}
#endif
