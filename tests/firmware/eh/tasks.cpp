/* Tasks that are preempted all through their throws, cleanups and handlers. */
#include <csetjmp>
#include <exception>
#include <unspool_eh.h>

#include "checking.h"

#ifndef SHORTEST_SLICE
#define SHORTEST_SLICE 320
#endif

enum {
    TASKS = 3,
    ROUNDS = 150,
    STACK_WORDS = 4096
};

UNSPOOL_EXCEPTIONS(2 * TASKS, 8);

static struct Task {
    alignas(16) uintptr_t stack[STACK_WORDS];
    unspool_exception_state exceptions;
    uintptr_t *sp;
    std::jmp_buf suspended;
    bool has_started;
} tasks[TASKS];

static volatile int running, switches, switches_in_flight;

#ifndef WITHOUT_HOOK
unspool_exception_state *unspool_port_exception_state()
{
    return &tasks[running].exceptions;
}
#endif

static void tick();

/* Slices of every length up to a few hundred instructions, so that switches land everywhere. */
static void next_slice()
{
    static unsigned random = 1;
    random = random * 1103515245 + 12345;
    board_set_timer(SHORTEST_SLICE + (random >> 16) % (4 * SHORTEST_SLICE), tick);
}

static void choose_next_task()
{
    switches_in_flight = switches_in_flight + (std::uncaught_exceptions() > 0);
    switches = switches + 1;
    running = (running + 1) % TASKS;
}

struct Witness {
    int task;
    /* NOLINTNEXTLINE(bugprone-exception-escape) */
    FRAME ~Witness()
    {
        CHECK(std::uncaught_exceptions() == 1);
        try {
            throw -task;
        } catch (int value) {
            CHECK(value == -task && std::uncaught_exceptions() == 1);
        }
    }
};

FRAME static void fail(int task, int round)
{
    Witness witness{task};
    throw 1000L * task + round;
}

FRAME static void work()
{
    const int task = running;
    for (int round = 0; round < ROUNDS; round++) {
        try {
            try {
                fail(task, round);
            } catch (long) {
                for (int before = switches; switches == before;)
                    continue;
                Witness witness{task};
                throw;
            }
        } catch (long value) {
            CHECK(value == 1000L * task + round && std::uncaught_exceptions() == 0);
        }
    }
    static volatile bool done[TASKS];
    done[task] = true;
    while (task != 0 || !done[1] || !done[2])
        STAY();
    CHECK(switches_in_flight > ROUNDS);
    print("done\n");
    board_exit(0);
}

#if __ARM_ARCH_PROFILE == 'M'
static void tick()
{
    *reinterpret_cast<volatile uint32_t *>(0xe000ed04) = 1 << 28; /* pends PendSV */
}

/* Under what the hardware stacked, a suspended task holds r4-r11. */
extern "C" FRAME uintptr_t *switch_stacks(uintptr_t *sp)
{
    tasks[running].sp = sp;
    choose_next_task();
    Task &next = tasks[running];
    if (!next.has_started) {
        next.has_started = true;
        next.sp = next.stack + STACK_WORDS - 16;
        next.sp[14] = reinterpret_cast<uintptr_t>(work) - 1;
        next.sp[15] = 1 << 24; /* the Thumb state */
    }
    next_slice();
    return next.sp;
}

extern "C" __attribute__((naked)) void PendSV_Handler()
{
    __asm__(".syntax unified\n mrs r0, psp; subs r0, #32; stm r0!, {r4-r7}\n"
            "mov r4, r8; mov r5, r9; mov r6, r10; mov r7, r11; stm r0!, {r4-r7}\n"
            "subs r0, #32; push {r0, lr}; bl switch_stacks; adds r0, #16; ldm r0!, {r4-r7}\n"
            "mov r8, r4; mov r9, r5; mov r10, r6; mov r11, r7; msr psp, r0\n"
            "subs r0, #32; ldm r0!, {r4-r7}; pop {r0, pc}");
}
#endif

FRAME static void start_task()
{
    next_slice();
    work();
}

[[noreturn]] static void start_running_task()
{
    tasks[running].has_started = true;
    board_run_task(start_task, tasks[running].stack + STACK_WORDS, 0);
}

#if __ARM_ARCH_PROFILE != 'M'
/* Interrupts run on the task's stack, so a task is suspended inside this handler. */
static void tick()
{
    if (setjmp(tasks[running].suspended) != 0)
        return;
    choose_next_task();
    if (!tasks[running].has_started)
        start_running_task();
    next_slice();
    std::longjmp(tasks[running].suspended, 1);
}
#endif

int main()
{
    start_running_task();
}
