#include "chain.h"

enum {
    MAX_DEPTH = 256,
    PAINTED_WORDS = 4096,
    PAINT = 0x5ca1ab1e
};

volatile int bench_values[8];
volatile float bench_real;

FRAME int bench_many(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j)
{
    return a + b + c + d + e + f + g + h + i + j;
}

FRAME int bench_run_chain(unsigned chain, unsigned depth, link_function *last)
{
    static struct link links[MAX_DEPTH + 1];
    for (unsigned i = 0; i < depth; i++)
        links[i].call = bench_functions[bench_picks[chain * bench_depth + i]];
    links[depth].call = last;
    int result = links[0].call(links + 1);
    STAY();
    return result;
}

void bench_print(const char *label, unsigned depth, uint32_t ticks)
{
    print(label);
    print_hex(depth);
    print_hex(ticks % BOARD_TICK_RANGE);
    print("\n");
}

#ifdef __ia64__
#define NOP "nop 0"
#else
#define NOP "nop"
#endif

#define TIME_NOPS(count)                                                                           \
    FRAME static void time_##count##_nops(void)                                                    \
    {                                                                                              \
        uint32_t start = board_ticks();                                                            \
        __asm__ volatile(".rept " #count "\n" NOP "\n.endr");                                      \
        bench_print("nops", count, board_ticks() - start);                                         \
    }

TIME_NOPS(0)
TIME_NOPS(400)

void bench_calibrate(void)
{
    for (int round = 0; round < 16; round++) {
        time_0_nops();
        time_400_nops();
    }
}

static volatile uint32_t *painted_top;

/* Leaves, so that nothing but their own few words lies below the caller. */
FRAME void bench_paint_stack(void)
{
    painted_top = (volatile uint32_t *)__builtin_dwarf_cfa();
    for (size_t i = 8; i <= PAINTED_WORDS; i++)
        *(painted_top - i) = PAINT;
}

FRAME size_t bench_stack_used(void)
{
    size_t words = PAINTED_WORDS;
    while (*(painted_top - words) == PAINT)
        words--;
    return words * sizeof(uint32_t);
}
