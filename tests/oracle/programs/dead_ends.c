/* Code with no way out. `oracle_choice` picks one. */
#include "oracle_program.h"

static volatile int sink;

FRAME static int leaf(int x)
{
    return x + sink;
}

FRAME int spin_in_a_leaf(int x)
{
    for (sink = x;;)
        continue;
}

FRAME int spin_after_a_call(int x)
{
    for (sink = leaf(x);;)
        continue;
}

FRAME int spin_with_locals(int x)
{
    volatile int local[4] = {x};
    for (;;)
        local[x & 3]++;
}

FRAME int poll_for_ever(int x)
{
    for (x = leaf(x);; x++) {
        if (x & 1)
            sink = x;
        else if (x & 2)
            sink = sink * 3;
    }
}

FRAME static int failed_assertion(int x)
{
    int result = leaf(x);
    while (result >= 0) /* NOLINT(bugprone-infinite-loop): the dead end */
        continue;
    return leaf(result) + x;
}

FRAME static int spin_before_the_push(int x)
{
    while (x != 77) /* NOLINT(bugprone-infinite-loop): the dead end */
        continue;
    return leaf(leaf(sink)) + 1;
}

FRAME static int trap_in_a_leaf(int x)
{
    if (x != 77)
        __builtin_trap();
    return sink;
}

FRAME static int trap_before_the_push(int x)
{
    if (x != 77)
        __builtin_trap();
    return leaf(leaf(sink)) + 1;
}

FRAME static int trap_after_a_call(int x)
{
    if (leaf(x) != 77)
        __builtin_trap();
    return leaf(x) + 1;
}

FRAME static int trap_in_a_variable_frame(int x)
{
    char buffer[x + 1];
    USE(buffer);
    if (leaf(x) != 77)
        __builtin_trap();
    return leaf(x) + 1;
}

FRAME static int trap_in_a_switch(int x)
{
    switch (leaf(x)) {
    case 8:
        return leaf(1) + 2;
    case 9:
        return leaf(5) * 3;
    case 10:
        __builtin_trap();
    case 11:
        return leaf(9) - 7;
    case 12:
        return leaf(3) ^ 1;
    case 13:
        return leaf(2) | 8;
    default:
        return 0;
    }
}

/* The call that never returns may come just before the trap, with another frame. */
FRAME static int trap_beside_an_end(int x)
{
    if (x != 77)
        __builtin_trap();
    sink = leaf(x);
    oracle_end();
}

int (*const dead_ends[])(int) = {
    spin_in_a_leaf,    spin_after_a_call,        spin_with_locals, poll_for_ever,
    failed_assertion,  spin_before_the_push,     trap_in_a_leaf,   trap_before_the_push,
    trap_after_a_call, trap_in_a_variable_frame, trap_in_a_switch, trap_beside_an_end};

FRAME int main(void)
{
    sink = dead_ends[oracle_choice]((int)oracle_choice);
    oracle_end();
}
