/* Times a throw from the end of each chain to a handler at its start. */
#include <exception>

#include "chain.h"

struct Failure : std::exception {
};

static uint32_t start;
static bool measures_stack;
static unsigned kind;

FRAME void bench_destroy(int *value)
{
    USE(value);
}

static int fail(const struct link *)
{
    if (measures_stack)
        bench_paint_stack();
    start = board_ticks();
    if (kind == 0)
        throw 1;
    throw Failure();
}

/* Until the handler has ended, and the exception is gone. */
FRAME static void measure(const char *label, unsigned depth, const struct link *links)
{
    try {
        links[0].call(links + 1);
        board_exit(3);
    } catch (int) {
    } catch (const std::exception &) {
    }
    uint32_t ticks = board_ticks() - start;
    bench_print(label, depth, measures_stack ? static_cast<uint32_t>(bench_stack_used()) : ticks);
}

int main()
{
    static struct link links[257];
    bench_calibrate();
    for (unsigned chain = 0; chain < bench_chains; chain++) {
        const unsigned depths[] = {0, 1, 8, bench_depth};
        for (unsigned depth : depths) {
            for (unsigned i = 0; i < depth; i++)
                links[i].call = bench_functions[bench_picks[chain * bench_depth + i]];
            links[depth].call = fail;
            for (kind = 0; kind < 2; kind++) {
                measures_stack = false;
                measure(kind == 0 ? "throw" : "derived", depth, links);
                measures_stack = true;
                measure("stack", depth, links);
            }
        }
    }
    return 0;
}
