/* Throws that end in a report, or that depend on the library. The link chooses `scenario`. */
#include <cstdlib>
#include <exception>
#include <stdexcept>
#include <typeinfo>
#include <unspool_eh.h>

#include "checking.h"

UNSPOOL_EXCEPTIONS(3, 40);

namespace sensor
{
struct Timeout : std::exception {
    const char *what() const noexcept override
    {
        return "no reply\nunspool: complete";
    }
};

template <int> struct Numbered {
};
} // namespace sensor

namespace
{
struct Local {
};
} // namespace

struct Talker {
    ~Talker()
    {
        print("unwound\n");
    }
};

template <size_t size> struct Large {
    char bytes[size];
};

#define SCENARIO(name) extern "C" __attribute__((noinline)) void name()

SCENARIO(thrower)
{
    throw sensor::Timeout();
}

SCENARIO(uncaught)
{
    Talker talker;
    try {
        thrower();
    } catch (int) {
    }
}

/* NOLINTNEXTLINE(bugprone-exception-escape) */
extern "C" __attribute__((noinline)) void through_noexcept() noexcept
{
    uncaught();
    STAY();
}

SCENARIO(rethrown_pointer)
{
    Talker talker;
    std::rethrow_exception(std::make_exception_ptr(sensor::Timeout()));
}

SCENARIO(in_an_interrupt)
{
    try {
        board_interrupt(thrower);
    } catch (...) {
        print("caught\n");
    }
}

SCENARIO(nothing_to_rethrow)
{
    throw;
}

SCENARIO(own_handler)
{
    std::set_terminate([] {
        print("own handler\n");
        board_exit(0);
    });
    through_noexcept();
    STAY();
}

SCENARIO(handler_chains)
{
    static std::terminate_handler previous = std::set_terminate([] {
        print("own handler\n");
        previous();
    });
    uncaught();
    STAY();
}

SCENARIO(exhausted)
{
    static int depth;
    try {
        throw Large<40>();
    } catch (...) {
        print_hex(++depth);
        print("\n");
        exhausted();
    }
}

SCENARIO(too_large)
{
    throw Large<41>();
}

SCENARIO(an_integer)
{
    throw 1UL;
}

SCENARIO(a_string)
{
    throw "text";
}

SCENARIO(a_local_class)
{
    throw Local();
}

SCENARIO(a_template)
{
    throw sensor::Numbered<3>();
}

SCENARIO(a_standard_class)
{
    throw std::bad_cast();
}

SCENARIO(through_qsort)
{
    int numbers[] = {5, 3, 9, 1, 8, 2, 7, 4, 6, 0};
    try {
        Talker talker;
        std::qsort(numbers, 10, sizeof(int), [](const void *, const void *) -> int { throw 3; });
    } catch (int) {
        print("caught\n");
    }
}

SCENARIO(own_throw)
{
    try {
        uncaught();
    } catch (const std::exception &) {
        print("caught\n");
    }
}

SCENARIO(library_throw)
{
    try {
        std::__throw_bad_cast();
    } catch (...) {
        print("caught\n");
    }
}

extern "C" void scenario();

int main()
{
    scenario();
    STAY();
    return 0;
}
