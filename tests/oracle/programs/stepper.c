/* Linked with a program, interrupts it after every instruction, by a timer, and prints the trace
 * from each new address. `oracle_choice` is 0 to leave the program alone; else 1 + how many
 * addresses to pass over, for a run that goes on where a crash of libgcc's ended the last. */
#include "oracle_program.h"

enum {
    MOST_FRAMES = 40,
    FIRST_TICKS = 4096,
    CALIBRATION_BYTES = 128,
    CODE_BYTES = 1 << 20
};

/* From the interrupted instruction at `pc`. */
size_t other_backtrace(uintptr_t pc, uintptr_t *pcs, size_t max) __attribute__((weak));

static void calibrate(void);

static volatile uint32_t rounds;
static volatile bool calibrated;
static uint32_t ticks = FIRST_TICKS;
static size_t depth; /* of the interrupted frame */
__attribute__((section(".noinit"))) static uint8_t seen[CODE_BYTES / 8]; /* QEMU clears RAM */

static void sample(uintptr_t pc, const uintptr_t *pcs, size_t count, enum unspool_stop why)
{
    static uint32_t samples;
    uint8_t *byte = &seen[pc % CODE_BYTES / 8];
    if (*byte >> pc % 8 & 1)
        return;
    *byte |= (uint8_t)(1 << pc % 8);
    if (++samples < oracle_choice)
        return;
    print_trace("trace", why, pcs, count);
    if (other_backtrace) {
        uintptr_t others[MOST_FRAMES];
        print_trace("other", UNSPOOL_COMPLETE, others, other_backtrace(pc, others, MOST_FRAMES));
    }
}

FRAME static void step(void)
{
    static uintptr_t last_pc;
    static uint32_t last_rounds;
    static uint32_t extra_ticks;
    uintptr_t pcs[MOST_FRAMES];
    enum unspool_stop why;
    size_t count = unspool_backtrace(pcs, MOST_FRAMES, &why);
    for (size_t i = count; depth == 0 && i-- > 0;)
        depth = pcs[i] - ((uintptr_t)calibrate & ~(uintptr_t)1) < CALIBRATION_BYTES ? i : 0;
    if (depth == 0 || count <= depth)
        board_exit(3);

    bool advanced = pcs[depth] != last_pc || rounds != last_rounds;
    last_pc = pcs[depth];
    last_rounds = rounds;
    if (calibrated) {
        extra_ticks = advanced ? 0 : extra_ticks + 1;
        sample(last_pc, pcs + depth, count - depth, why);
    } else if (advanced) {
        ticks -= 1 + ticks / 128;
    } else {
        calibrated = true; /* the timer now fires just as the handler returns */
    }
    board_set_timer(ticks + extra_ticks, step);
}

FRAME __attribute__((constructor)) static void calibrate(void)
{
    if (oracle_choice == 0)
        return;
    board_set_timer(ticks, step);
    while (!calibrated)
        rounds++;
}
