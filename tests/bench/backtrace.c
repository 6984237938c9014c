/* Times a backtrace at the end of each chain. With -DPEER, libgcc's. */
#include <execinfo.h>

#include "chain.h"

enum {
    MAX_FRAMES = 256,
    WARM_UPS = 4
};

static uintptr_t pcs[MAX_FRAMES];
static unsigned depth;

#ifdef PEER
#include <unwind.h>

static _Unwind_Reason_Code collect(struct _Unwind_Context *context, void *count)
{
    pcs[(*(size_t *)count)++] = _Unwind_GetIP(context);
    return *(size_t *)count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

#define TRACE(count) ((count) = 0, _Unwind_Backtrace(collect, &(count)))
#elif defined(EXECINFO)
#define TRACE(count) ((count) = (size_t)backtrace((void **)pcs, MAX_FRAMES))
#else
#define TRACE(count) ((count) = unspool_backtrace(pcs, MAX_FRAMES, NULL))
#endif

static void empty_the_cache(void)
{
#if !defined(PEER) && !defined(TEST_PACKED)
    for (size_t i = 0; i < unspool_cache.count; i++)
        unspool_cache.entries[i] = (struct unspool_cache_entry){0, 0};
#endif
}

static int measure(const struct link *link)
{
    (void)link;
    size_t count;
    empty_the_cache();
    for (volatile int round = 0; round <= WARM_UPS; round++) {
        bench_paint_stack();
        uint32_t start = board_ticks();
        TRACE(count);
        uint32_t ticks = board_ticks() - start;
        size_t stack = bench_stack_used();
        if (count < depth + 3)
            board_exit(3);
        bench_print("stack", depth, (uint32_t)stack);
        if (round == 0 || round == WARM_UPS)
            bench_print(round == 0 ? "first" : "repeat", depth, ticks);
    }
    return 0;
}

int main(void)
{
    bench_calibrate();
    for (unsigned chain = 0; chain < bench_chains; chain++) {
        const unsigned depths[] = {0, 8, bench_depth};
        for (unsigned i = 0; i < 3; i++) {
            depth = depths[i];
            bench_run_chain(chain, depth, measure);
        }
    }
    return 0;
}
