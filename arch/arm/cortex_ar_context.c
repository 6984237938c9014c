/* Works out which exception was taken, and where. */
#include "../../core/arch.h"

#if UNSPOOL_CORTEX_AR && !defined(UNSPOOL_SNAPSHOT)
#include "../../core/memory.h"
#include "aborts.h"
#include "cortex_ar.h"

_Static_assert(sizeof(struct unspool_arm_context) == UNSPOOL_CONTEXT_SIZE, "assembly relies on it");

enum {
    FSR_LONG_FORMAT = 1 << 9,
    FSR_FIFTH_BIT = 1 << 10,
    OTHER = 0x34
};

unsigned unspool_arm_abort_status(uint32_t fsr)
{
    /* clang-format off */
    static const uint8_t from_short_format[32] = {
        UNSPOOL_ABORT_TRANSLATION, /* an MPU's background fault */
        UNSPOOL_ABORT_ALIGNMENT, UNSPOOL_ABORT_DEBUG, UNSPOOL_ABORT_ACCESS_FLAG,
        OTHER, UNSPOOL_ABORT_TRANSLATION, UNSPOOL_ABORT_ACCESS_FLAG, UNSPOOL_ABORT_TRANSLATION,
        UNSPOOL_ABORT_EXTERNAL, UNSPOOL_ABORT_DOMAIN, OTHER, UNSPOOL_ABORT_DOMAIN,
        UNSPOOL_ABORT_EXTERNAL_IN_WALK, UNSPOOL_ABORT_PERMISSION,
        UNSPOOL_ABORT_EXTERNAL_IN_WALK, UNSPOOL_ABORT_PERMISSION,
        UNSPOOL_ABORT_TLB_CONFLICT, OTHER, OTHER, OTHER,
        OTHER, OTHER, UNSPOOL_ABORT_LATE_EXTERNAL, OTHER,
        UNSPOOL_ABORT_LATE_PARITY, UNSPOOL_ABORT_PARITY, OTHER, OTHER,
        UNSPOOL_ABORT_PARITY_IN_WALK, OTHER, UNSPOOL_ABORT_PARITY_IN_WALK, OTHER};
    /* clang-format on */
    if (fsr & FSR_LONG_FORMAT)
        return fsr & UNSPOOL_ABORT_STATUS_MASK;
    return from_short_format[fsr % 16 + (fsr & FSR_FIFTH_BIT ? 16 : 0)];
}

/* Both aborts enter one mode. A prefetch abort leaves IFAR inside the instruction at `address`,
 * unless that is a BKPT. */
static bool is_prefetch_abort(unspool_word address, bool thumb)
{
    if (unspool_arm_abort_status(UNSPOOL_IFSR()) != UNSPOOL_ABORT_DEBUG)
        return UNSPOOL_IFAR() - address < 4;
    return thumb ? unspool_load16(address) >> 8 == 0xbe
                 : (unspool_load32(address) & 0xfff000f0) == 0xe1200070;
}

UNSPOOL_FROM_ASSEMBLY void unspool_arm_complete_context(struct unspool_arm_context *context,
                                                        unsigned taken)
{
    bool thumb = context->cpsr & UNSPOOL_CPSR_THUMB;
    if (taken == UNSPOOL_MODE_IRQ)
        taken = UNSPOOL_ARM_IRQ;
    else if (taken == UNSPOOL_MODE_FIQ)
        taken = UNSPOOL_ARM_FIQ;
    else if (taken == UNSPOOL_MODE_UNDEFINED)
        taken = UNSPOOL_ARM_UNDEFINED;
    else if (taken == UNSPOOL_MODE_ABORT)
        taken = is_prefetch_abort(context->pc - 4, thumb) ? UNSPOOL_ARM_PREFETCH_ABORT
                                                          : UNSPOOL_ARM_DATA_ABORT;
    else if (taken >= UNSPOOL_MODE_USER)
        taken = UNSPOOL_ARM_SVC;

    unsigned ahead = 4;
    if (taken == UNSPOOL_ARM_DATA_ABORT)
        ahead = 8;
    else if (taken == UNSPOOL_ARM_SVC)
        ahead = 0;
    else if (taken == UNSPOOL_ARM_UNDEFINED && thumb)
        ahead = 2;
    context->pc = (context->pc - ahead) | thumb;
    context->exception = taken;
}
#endif
