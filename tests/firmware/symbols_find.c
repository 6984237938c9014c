/* Looks up each name of a list that the test links in. */
#include "testing.h"

extern const char *const wanted[];

int main(void)
{
    for (const char *const *name = wanted; *name; name++) {
        uintptr_t address = 1;
        print(unspool_find_symbol(*name, &address) ? "found" : "missing");
        print_hex(address);
        print("\n");
    }
    uintptr_t function;
    if (!unspool_find_symbol("sample", &function))
        return 2;
    ((int (*)(int))function)(1);
    return 0;
}
