/* unspool_find_symbol() gives function pointers that can be called. */
#include "../firmware/eh/checking.h"

char a_variable[32] __attribute__((aligned(16))) = "data";
static volatile int factor = 3;

FRAME int has_a_descriptor(int value)
{
    return value + factor;
}

FRAME int has_none(int value)
{
    return value * factor;
}

int main(void)
{
    uintptr_t found, again;
    CHECK(unspool_find_symbol("a_variable", &found) && found == (uintptr_t)a_variable);
    CHECK(unspool_find_symbol("has_a_descriptor", &found) && found == (uintptr_t)has_a_descriptor);
    CHECK(unspool_find_symbol("has_none", &found) && ((int (*)(int))found)(14) == 42);
    CHECK(unspool_find_symbol("has_none", &again) && again == found);
    print("found\n");
    return 0;
}
