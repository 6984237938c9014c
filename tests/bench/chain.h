/* Calls a function at the end of a chain through the generated image; see image.py. */
#ifndef BENCH_CHAIN_H
#define BENCH_CHAIN_H

#include "testing.h"

#ifdef __cplusplus
extern "C" {
#endif

struct link;
typedef int link_function(const struct link *link);

struct link {
    link_function *call;
};

extern link_function *const bench_functions[];
extern const unsigned bench_picks[], bench_chains, bench_depth;
extern volatile int bench_values[8];
extern volatile float bench_real;

int bench_many(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j);

/* Calls `last` under the first `depth` functions of chain number `chain`. */
int bench_run_chain(unsigned chain, unsigned depth, link_function *last);

/* Prints the line from which measure.py turns ticks into instructions. */
void bench_calibrate(void);

/* Prints "LABEL depth ticks". */
void bench_print(const char *label, unsigned depth, uint32_t ticks);

/* Paints the stack below the caller; then says how many bytes of it have been used. */
void bench_paint_stack(void);
size_t bench_stack_used(void);

#ifdef __cplusplus
}
#endif

#endif
