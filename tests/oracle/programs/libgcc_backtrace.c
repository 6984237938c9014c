/* libgcc's trace from an interrupted instruction, for stepper.c. */
#include <libunwind.h>
#include <unwind.h>

#include "oracle_program.h"

struct collection {
    uintptr_t pc, lr;
    uintptr_t *pcs;
    size_t count, max;
};

static _Unwind_Reason_Code collect(struct _Unwind_Context *context, void *argument)
{
    struct collection *into = argument;
    uintptr_t pc = _Unwind_GetIP(context);
#ifdef __arm__
    if (into->count == 0) {
        _Unwind_SetGR(context, 14, into->lr);
        pc = into->pc;
    }
#endif
    if (into->count != 0 || pc == into->pc)
        into->pcs[into->count++] = pc;
    return into->count == into->max || pc == 0 ? _URC_END_OF_STACK : _URC_NO_REASON;
}

#ifdef __arm__
/* libgcc cannot cross a Cortex-M's exception frame, so it gets the interrupted registers. */
struct registers {
    uint32_t flags, r[16];
};

_Unwind_Reason_Code __gnu_Unwind_Backtrace(_Unwind_Trace_Fn, void *, struct registers *);

static void trace(struct collection *into)
{
    unw_context_t context;
    unw_cursor_t cursor;
    unw_word_t value;
    struct registers registers;
    unw_getcontext(&context);
    unw_init_local(&cursor, &context);
    while (unw_get_reg(&cursor, UNW_REG_IP, &value) == 0 && (value & ~1U) != into->pc) {
        if (unw_step(&cursor) <= 0)
            board_exit(4);
    }
    for (int number = 0; number < 15; number++)
        registers.r[number] = unw_get_reg(&cursor, number, &value) == 0 ? value : 0;
    into->lr = registers.r[14];
    registers.r[14] = into->pc + 2; /* which it takes for a return address */
    __gnu_Unwind_Backtrace(collect, into, &registers);
}
#else
static void trace(struct collection *into)
{
    _Unwind_Backtrace(collect, into);
}
#endif

size_t other_backtrace(uintptr_t pc, uintptr_t *pcs, size_t max)
{
    struct collection into = {pc, 0, pcs, 0, max};
    trace(&into);
    return into.count - (into.count != 0 && pcs[into.count - 1] == 0);
}
