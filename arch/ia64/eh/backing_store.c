/* IA-64's addition to the _Unwind ABI. */
#include "../../../core/eh/abi.h"

#if UNSPOOL_IA64
UNSPOOL_ABI unspool_word _Unwind_GetBSP(struct _Unwind_Context *context)
{
    return context->cursor->frame.reg[UNSPOOL_IA64_BSP];
}
#endif
