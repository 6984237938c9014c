// newlib and the compiler's own C++ runtime, which was built for Linux, on bare metal.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct Guard {
    ~Guard()
    {
        std::puts("unwound");
    }
};

static int compare(const void *, const void *)
{
    Guard guard;
    throw std::runtime_error(std::string("from ") + "qsort");
}

int main() /* NOLINT(bugprone-exception-escape): the test wants it uncaught */
{
    volatile double two = 2;
    std::printf("%.3f %lld\n", std::exp(two), 1LL << 40);
    std::vector<int> values = {3, 1, 2};
    try {
        std::qsort(values.data(), values.size(), sizeof(int), compare);
    } catch (const std::exception &error) {
        std::printf("caught %s\n", error.what());
    }
    try {
        return values.at(3);
    } catch (const std::out_of_range &) {
        std::puts("caught out_of_range");
    }
    throw std::logic_error("nobody catches this");
}
