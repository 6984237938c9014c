/* Firmware with no throw, catch or cleanup of its own. */
#include <bits/functexcept.h>

int main()
{
    std::__throw_bad_alloc();
}
