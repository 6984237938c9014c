/* Every shape of frame that compilers make, interrupts, and the helpers of libgcc. */
#include <stdarg.h>

#include "oracle_program.h"

struct wide {
    int field[7];
};

static volatile int sink;

FRAME static int leaf(int x)
{
    return x * 3 + 1;
}

FRAME static int leaf_with_locals(int x)
{
    volatile int local[5];
    for (int i = 0; i < 5; i++)
        local[i] = x + i;
    return local[x & 3];
}

FRAME static int leaf_with_many_registers(const volatile int *from)
{
    int a = *from, b = *from, c = *from, d = *from, e = *from, f = *from, g = *from, h = *from;
    int i = *from, j = *from, k = *from, l = *from;
    while (*from > 100)
        a += b * c, b += d * e, c += f * g, d += h * i, e += j * k, f += l * a;
    return a ^ b ^ c ^ d ^ e ^ f ^ g ^ h ^ i ^ j ^ k ^ l;
}

FRAME static int many_registers(int x)
{
    int a = leaf(x), b = leaf(a), c = leaf(b), d = leaf(c), e = leaf(d), f = leaf(e), g = leaf(f);
    int h = leaf(g), i = leaf(h);
    return leaf(i) + a * b + c * d + e * f + g * h + i;
}

FRAME static int tail_call(int x)
{
    return many_registers(leaf(x));
}

FRAME static int tail_call_through(int (*callee)(int), int x)
{
    return callee(leaf(x));
}

FRAME static int only_a_tail_call_through(int (*callee)(int), int x)
{
    return callee(x);
}

FRAME static int shrink_wrapped(const volatile int *pointer, int x)
{
    if (__builtin_expect(!pointer || x < 0, 1))
        return x - 1;
    return leaf(*pointer) + leaf(x);
}

#define WITH_BUFFER(name, bytes)                                                                   \
    FRAME static int name(int x)                                                                   \
    {                                                                                              \
        char buffer[bytes];                                                                        \
        buffer[x] = 1;                                                                             \
        USE(buffer);                                                                               \
        return leaf(buffer[x]) + 1;                                                                \
    }

WITH_BUFFER(medium_frame, 520)
WITH_BUFFER(large_frame, 4099)
WITH_BUFFER(huge_frame, 70001)

FRAME static int variable_frame(int count)
{
    int total = 0;
    for (int round = 1; round <= 2; round++) {
        char buffer[count * round];
        USE(buffer);
        total += many_registers(round);
    }
    return total;
}

FRAME static int with_alloca(int count)
{
    char *buffer = __builtin_alloca((size_t)count);
    USE(buffer);
    return variable_frame(count) + 1;
}

FRAME static int aligned_frame(int x)
{
    __attribute__((aligned(64))) char buffer[64];
    USE(buffer);
    return leaf(x) + 1;
}

FRAME static int variadic(int count, ...)
{
    va_list arguments;
    va_start(arguments, count);
    int total = 0;
    while (count-- > 0)
        total += leaf(va_arg(arguments, int));
    va_end(arguments);
    return total;
}

FRAME static int by_value(int x, struct wide wide)
{
    USE(&wide);
    return leaf(wide.field[x]) + 1;
}

FRAME static int many_arguments(int a, int b, int c, int d, int e, int f, int g, int h, int i,
                                int j)
{
    return leaf(a + b + c + d + e) + f + g + h + i + j;
}

FRAME static int with_floats(float x)
{
    float a = x * 1.5F, b = x / 3, c = x - 7;
    return leaf((int)a) + (int)(a * b + c) + leaf((int)b) + (int)(b - c);
}

FRAME static int with_switch(int x)
{
    switch (x) {
    case 0:
        return leaf(1) + 2;
    case 1:
        sink = 9;
        return 4;
    case 2:
        return many_registers(x) * 3;
    case 3:
        return leaf(7);
    case 4:
        sink = 1;
        break;
    case 5:
        sink = leaf_with_locals(x);
        break;
    default:
        return -1;
    }
    return sink;
}

FRAME static int interpreter(const unsigned char *program)
{
    static const void *const operations[] = {&&stop, &&add, &&call};
    int total = 0;
    goto *operations[*program++];
add:
    total += sink;
    goto *operations[*program++];
call:
    total = leaf(total);
    goto *operations[*program++];
stop:
    return total;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
FRAME static int recursive(int depth)
{
    int result = depth == 0 ? leaf_with_many_registers(&sink) : recursive(depth - 1);
    STAY();
    return result;
}

FRAME static void helpers(void)
{
    KEEP(OPAQUE(1000003) / OPAQUE(-7) + OPAQUE(77) % OPAQUE(5));
    KEEP(OPAQUE(4000000000U) / OPAQUE(3U) + OPAQUE(77U) % OPAQUE(5U));
    KEEP(OPAQUE(0x123456789abcdefULL) / OPAQUE(0x12345ULL));
    KEEP(OPAQUE(-0x123456789abcdefLL) % OPAQUE(0x123456789LL));
    KEEP(OPAQUE(0x12345678LL) * OPAQUE(99LL) << OPAQUE(3));
    KEEP((OPAQUE(1.5) + OPAQUE(2.25)) * OPAQUE(-3.1) / OPAQUE(0.7) - OPAQUE(1e-3));
    KEEP(OPAQUE(0.0) * OPAQUE(2.0) + OPAQUE(0.0) / OPAQUE(3.0) + OPAQUE(1e-310) * OPAQUE(4.0));
    KEEP(OPAQUE(1.5) < OPAQUE(2.5) && OPAQUE(1.5F) >= OPAQUE(0.5F) && OPAQUE(1.0) != OPAQUE(2.0));
    KEEP((long long)OPAQUE(1e12) + (int)OPAQUE(3.5F) + (double)OPAQUE(12345678901LL));
}

FRAME static void inner_handler(void)
{
    sink = with_floats(OPAQUE(2.0F)) + 1;
}

FRAME static void outer_handler(void)
{
    sink = aligned_frame(1);
    board_interrupt(inner_handler);
    STAY();
}

FRAME __attribute__((noreturn)) static void never_returns(int x)
{
    sink = shrink_wrapped(&sink, x);
    oracle_end();
}

FRAME int main(void)
{
    sink = leaf_with_locals(2) + tail_call(1) + tail_call_through(leaf, 2);
    sink = only_a_tail_call_through(leaf, 3) + shrink_wrapped(NULL, 1);
    sink = medium_frame(1) + large_frame(2) + huge_frame(3) + with_alloca(OPAQUE(21));
    sink = variadic(3, 1, 2, 3) + by_value(1, (struct wide){{1, sink, 3, sink, 5, sink, 7}});
    sink = many_arguments(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    for (int x = 0; x < 7; x++)
        sink = with_switch(x);
    sink = interpreter((const unsigned char[]){1, 2, 1, 0}) & 0;
    sink = recursive(3);
    helpers();
    if (oracle_choice == 0)
        board_interrupt(outer_handler);
    never_returns(2);
}
