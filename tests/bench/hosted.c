/* A packed backtrace in a Linux program, beside libunwind's fastest call and a frame-pointer walk.
 * Instructions are counted by single-stepping. */
#define UNW_LOCAL_ONLY
#include <libunwind.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>
#include <x86intrin.h>

#include "chain.h"

enum {
    MAX_FRAMES = 256,
    ROUNDS = 2000
};

static _Alignas(16) char stack[1 << 20];
UNSPOOL_RAM({stack, stack + sizeof stack});
UNSPOOL_TABLE(1 << 18);

static void *pcs[MAX_FRAMES];
static unsigned depth;

void board_write(const char *text, size_t length)
{
    fwrite(text, 1, length, stdout);
}

void unspool_port_write(const char *text, size_t length)
{
    board_write(text, length);
}

uint32_t board_ticks(void)
{
    _mm_lfence();
    return (uint32_t)__rdtsc();
}

FRAME static size_t ours(void)
{
    return unspool_backtrace((uintptr_t *)pcs, MAX_FRAMES, NULL);
}

FRAME static size_t libunwind(void)
{
    return (size_t)unw_backtrace(pcs, MAX_FRAMES);
}

FRAME static size_t frame_pointers(void)
{
    size_t count = 0;
    for (void **frame = __builtin_frame_address(0);
         (uintptr_t)frame - (uintptr_t)stack < sizeof stack && count < MAX_FRAMES; frame = frame[0])
        pcs[count++] = frame[1];
    return count;
}

/* In a copy of the process. What stopping and exiting add is the same at every depth. */
static void count(const char *label, size_t (*walk)(void))
{
    pid_t child = fork();
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
            _exit(2);
        /* The first round shows the peer this call too. */
        for (volatile int round = 0;; round++) {
            if (round == 1)
                raise(SIGSTOP);
            size_t frames = walk();
            if (round == 1)
                _exit(frames < depth + 3);
        }
    }
    int status = 1;
    unsigned steps = 0;
    for (; waitpid(child, &status, 0) == child && WIFSTOPPED(status); steps++)
        ptrace(PTRACE_SINGLESTEP, child, NULL, NULL);
    if (status != 0)
        exit(3);
    bench_print(label, depth, steps);
}

/* The quickest round, which other programs disturbed least. */
static void time_rounds(const char *label, size_t (*walk)(void))
{
    uint32_t best = UINT32_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t start = board_ticks();
        walk();
        uint32_t ticks = board_ticks() - start;
        best = ticks < best ? ticks : best;
    }
    bench_print(label, depth, best);
}

static int measure(const struct link *link)
{
    (void)link;
    count("ours_steps", ours); /* it keeps nothing between calls */
    time_rounds("ours_ticks", ours);
    time_rounds("libunwind_ticks", libunwind);
    count("libunwind_steps", libunwind);
#ifdef FRAME_POINTERS
    time_rounds("floor_ticks", frame_pointers);
    count("floor_steps", frame_pointers);
#endif
    return 0;
}

static void run_chains(void)
{
    for (unsigned chain = 0; chain < bench_chains; chain++) {
        for (depth = 8; depth <= bench_depth; depth += bench_depth - 8)
            bench_run_chain(chain, depth, measure);
    }
    exit(0);
}

/* Leaves libc's frames, which a packed table does not describe, off the stack. */
int main(void)
{
    /* The counts are in their own units already. */
    bench_print("nops", 0, 0);
    bench_print("nops", 400, 400);
    __asm__ volatile("mov %0, %%rsp; xor %%ebp, %%ebp; push $0; jmp *%1"
                     :
                     : "c"(stack + sizeof stack - 64), "a"(run_chains));
}
