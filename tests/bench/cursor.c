/* Times a walk with unw_step(), or with -DCALLBACKS with _Unwind_Backtrace(), at each chain's end.
 */
#include "chain.h"

enum {
    MAX_FRAMES = 256
};

static volatile uintptr_t pcs[MAX_FRAMES];
static unsigned depth;

#ifdef CALLBACKS
#include <unwind.h>

static _Unwind_Reason_Code collect(struct _Unwind_Context *context, void *count)
{
    pcs[(*(size_t *)count)++] = _Unwind_GetIP(context);
    return *(size_t *)count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

FRAME static size_t walk(void)
{
    size_t count = 0;
    _Unwind_Backtrace(collect, &count);
    return count;
}
#else
#include <libunwind.h>

FRAME static size_t walk(void)
{
    unw_context_t context;
    unw_cursor_t cursor;
    size_t count = 0;
    unw_getcontext(&context);
    unw_init_local(&cursor, &context);
    do {
        unw_word_t pc;
        unw_get_reg(&cursor, UNW_REG_IP, &pc);
        pcs[count++] = pc;
    } while (count < MAX_FRAMES && unw_step(&cursor) > 0);
    return count;
}
#endif

static int measure(const struct link *link)
{
    (void)link;
    uint32_t start = board_ticks();
    size_t count = walk();
    bench_print("walk", depth, board_ticks() - start);
    if (count < depth + 3)
        board_exit(3);
    return 0;
}

int main(void)
{
    bench_calibrate();
    for (unsigned chain = 0; chain < bench_chains; chain++) {
        bench_run_chain(chain, depth = 8, measure);
        bench_run_chain(chain, depth = bench_depth, measure);
    }
    return 0;
}
