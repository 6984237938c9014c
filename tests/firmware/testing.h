/* Shared by the test firmware. */
#ifndef TESTING_H
#define TESTING_H

#include <unspool.h>

#include "board.h"

/* A function that stays one frame of its own, whatever the optimiser would prefer. */
#ifdef __clang__
#define FRAME __attribute__((noinline, used))
#else
#define FRAME __attribute__((noipa, used))
#endif

/* After a call, keeps it from becoming a tail call. */
#define STAY() __asm__ volatile("" : : : "memory")

/* Makes the compiler believe that the memory is used. */
#define USE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

static inline void print(const char *text)
{
    while (*text)
        board_write(text++, 1);
}

/* Prints a space first. */
static inline void print_hex(uintptr_t value)
{
    print(" 0x");
    for (int shift = 8 * (int)sizeof value - 4; shift >= 0; shift -= 4)
        board_write(&"0123456789abcdef"[value >> shift & 15], 1);
}

/* Prints "LABEL why pc...". */
static inline void print_trace(const char *label, enum unspool_stop why, const uintptr_t *pcs,
                               size_t count)
{
    print(label);
    print_hex(why);
    for (size_t i = 0; i < count; i++)
        print_hex(pcs[i]);
    print("\n");
}

#endif
