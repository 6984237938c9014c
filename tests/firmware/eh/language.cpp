/* What the C++ standard asks of exceptions. */
#include <exception>
#include <new>
#include <typeinfo>

#include "checking.h"

namespace
{

/* Each event appends a digit. */
unsigned long long events;
int alive;

void note(int digit)
{
    events = 10 * events + digit;
}

bool happened(unsigned long long expected)
{
    bool same = events == expected;
    events = 0;
    return same && alive == 0 && std::uncaught_exceptions() == 0 && !std::current_exception();
}

struct Noter {
    int digit;
    ~Noter()
    {
        note(digit);
    }
};

struct Counted {
    int value;
    explicit Counted(int initial) : value(initial)
    {
        alive++;
    }
    Counted(const Counted &other) : value(other.value)
    {
        alive++;
    }
    ~Counted()
    {
        alive--;
    }
};

template <class Thrown> FRAME void raise(Thrown thrown)
{
    throw thrown;
}

FRAME void descend(int depth)
{
    Noter noter{depth};
    if (depth == 1)
        raise(Counted(7));
    else
        descend(depth - 1);
}

FRAME void destructors_in_order()
{
    try {
        descend(5);
    } catch (const Counted &caught) {
        note(caught.value);
    }
    CHECK(happened(123457));
}

FRAME void mismatch()
{
    Noter outer{3};
    try {
        Noter inner{2};
        descend(1);
    } catch (int) {
        note(9);
    }
}

FRAME void first_matching_clause()
{
    try {
        mismatch();
    } catch (long) {
        note(9);
    } catch (Counted copy) {
        note(copy.value);
    } catch (...) {
        note(9);
    }
    CHECK(happened(1237));
}

FRAME void rethrow()
{
    const Counted *first = nullptr;
    try {
        try {
            descend(1);
        } catch (Counted &caught) {
            Noter noter{2};
            first = &caught;
            caught.value = 3;
            throw;
        }
    } catch (const Counted &caught) {
        CHECK(&caught == first && alive == 1);
        note(caught.value);
    }
    CHECK(happened(123));
}

FRAME void throw_from_handler()
{
    try {
        try {
            raise(Counted(1));
        } catch (const Counted &) {
            try {
                raise(2);
            } catch (int value) {
                note(value);
            }
            raise('3');
        }
    } catch (char digit) {
        CHECK(alive == 0);
        note(digit - '0');
    }
    CHECK(happened(23));
}

struct Nester {
    int depth;
    FRAME ~Nester()
    {
        note(std::uncaught_exceptions());
        try {
            if (depth > 0) {
                Nester inner{depth - 1};
                raise(Counted(depth));
            }
        } catch (const Counted &caught) {
            note(caught.value + 5);
        }
    }
};

FRAME void throws_in_destructors()
{
    try {
        Nester nester{3};
        raise(9);
    } catch (int value) {
        note(value);
    }
    CHECK(happened(12346789));
}

struct Inspector {
    FRAME ~Inspector()
    {
        try {
            Noter noter{1};
            throw;
        } catch (const Counted &caught) {
            note(caught.value);
        }
    }
};

FRAME void inspect_and_rethrow()
{
    try {
        raise(Counted(2));
    } catch (...) {
        Inspector inspector;
        throw;
    }
}

FRAME void rethrow_while_rethrown()
{
    try {
        inspect_and_rethrow();
    } catch (const Counted &caught) {
        CHECK(alive == 1);
        note(caught.value + 1);
    }
    CHECK(happened(123));
}

FRAME void exception_pointers()
{
    std::exception_ptr kept;
    try {
        raise(Counted(4));
    } catch (...) {
        kept = std::current_exception();
    }
    CHECK(alive == 1);
    for (int round = 0; round < 20; round++) {
        try {
            Noter noter{0};
            std::rethrow_exception(kept);
        } catch (Counted &caught) {
            CHECK(caught.value++ == 4 + round && std::current_exception() == kept);
        }
    }
    kept = std::make_exception_ptr(Counted(5));
    try {
        try {
            std::rethrow_exception(kept);
        } catch (...) {
            kept = nullptr;
            throw;
        }
    } catch (const Counted &caught) {
        note(caught.value);
    }
    CHECK(happened(5));
}

struct Failure : std::exception {
};

FRAME void nested_exceptions()
{
    try {
        try {
            raise(Counted(6));
        } catch (...) {
            std::throw_with_nested(Failure());
        }
    } catch (const Failure &outer) {
        try {
            std::rethrow_if_nested(outer);
        } catch (const Counted &inner) {
            note(inner.value);
        }
    }
    CHECK(happened(6));
}

FRAME void catch_inside() noexcept
{
    try {
        descend(2);
    } catch (const Counted &) {
        note(3);
    }
}

FRAME void inside_noexcept()
{
    catch_inside();
    CHECK(happened(123));
}

struct Root {
    int root = 1;
    virtual ~Root() = default;
};
struct Left : virtual Root {
    int left = 2;
};
struct Right : virtual Root {
    int right = 3;
};
struct Hidden {
};
struct Diamond : Left, Right, private Hidden {
};

template <class Caught, class Thrown> FRAME int field_of(Thrown thrown, int (*read)(Caught))
{
    try {
        raise(thrown);
    } catch (Caught caught) {
        return read(caught);
    } catch (...) {
    }
    return 0;
}

FRAME void virtual_bases()
{
    static Diamond diamond;
    CHECK(field_of<Root &>(diamond, [](Root &each) { return each.root; }) == 1);
    CHECK(field_of<Right &>(diamond, [](Right &each) { return each.right; }) == 3);
    CHECK(field_of<Hidden &>(diamond, [](Hidden &) { return 9; }) == 0);
    CHECK(field_of<Diamond *>(&diamond, [](Diamond *each) { return each->left; }) == 2);
    CHECK(field_of<const Right *>(&diamond, [](const Right *each) { return each->right; }) == 3);
    CHECK(field_of<Root *>(nullptr, [](Root *each) { return each ? 8 : 4; }) == 4);
    CHECK(happened(0));
}

FRAME void throws_of_the_library()
{
    Left left;
    Root *root = &left;
    USE(&root);
    __asm__("" : "+r"(root));
    try {
        note(dynamic_cast<Right &>(*root).right);
    } catch (const std::exception &caught) {
        note(typeid(caught) == typeid(std::bad_cast));
    }
    CHECK(happened(1));
}

FRAME void with_alloca(int depth)
{
    Noter noter{depth};
    volatile char *block = static_cast<char *>(__builtin_alloca(100 * depth));
    block[0] = static_cast<char>(depth);
    try {
        depth > 1 ? with_alloca(depth - 1) : raise(0);
    } catch (int) {
        USE(__builtin_alloca(depth));
        note(block[0]);
        throw;
    }
}

FRAME void realigned(int size)
{
    alignas(128) char aligned[128];
    Noter noter{4};
    USE(aligned);
    USE(__builtin_alloca(size));
    with_alloca(3);
}

FRAME void huge()
{
    char buffer[70000];
    Noter noter{5};
    USE(buffer);
    realigned(40);
}

FRAME void unusual_frames()
{
    try {
        huge();
    } catch (int) {
        note(6);
    }
    CHECK(happened(112233456));
}

FRAME void many_arguments(long a, long b, long c, long d, long e, long f, long g, long h, long i,
                          long j)
{
    raise(a + b + c + d + e + f + g + h + i + j);
}

FRAME uintptr_t stack_position()
{
    return reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
}

/* On x86_64 the call's arguments are still pushed when the pad is entered. */
FRAME void pushed_arguments()
{
    uintptr_t before = stack_position();
    for (long round = 0; round < 3; round++) {
        try {
            many_arguments(1, 0, 0, 0, 0, 0, 0, 0, 0, round);
        } catch (long sum) {
            note(static_cast<int>(sum));
        }
    }
    CHECK(stack_position() == before && happened(123));
}

struct Explosive {
    /* NOLINTNEXTLINE(bugprone-exception-escape) */
    ~Explosive() noexcept(false)
    {
        raise(1);
    }
};

/* More rounds than the pool has slots. */
FRAME void no_slot_is_lost()
{
    struct Unbuildable {
        Unbuildable()
        {
            raise(1);
        }
    };
    int caught = 0;
    for (int round = 0; round < 20; round++) {
        try {
            throw Unbuildable();
        } catch (int one) {
            caught += one;
        }
#ifndef __clang__ /* which takes that destructor for one that cannot throw */
        try {
            try {
                throw Explosive();
            } catch (const Explosive &) {
            }
        } catch (int) {
        }
#endif
    }
    CHECK(caught == 20 && happened(0));
}

FRAME void scramble_and_throw()
{
    SCRAMBLE();
    raise(1);
    STAY();
}

FRAME void scramble_and_clean()
{
    Noter noter{1};
    SCRAMBLE();
    scramble_and_throw();
}

FRAME void scramble_in_huge_frame()
{
    char buffer[70000];
    USE(buffer);
    SCRAMBLE_FLOATS();
    scramble_and_throw();
    USE(buffer);
}

template <void (&thrower)()> FRAME void catch_from()
{
    try {
        thrower();
    } catch (int) {
        note(2);
    }
}

FRAME void preserved_registers()
{
    CHECK(call_with_filled_registers(catch_from<scramble_and_throw>, 0x12340000) == 0);
    CHECK(call_with_filled_registers(catch_from<scramble_and_clean>, 0x23450000) == 0);
    CHECK(call_with_filled_registers(catch_from<scramble_in_huge_frame>, 0x34560000) == 0);
    CHECK(happened(2122));
}

} // namespace

/* NOLINTNEXTLINE(bugprone-exception-escape) */
int main()
{
    RUN(destructors_in_order);
    RUN(first_matching_clause);
    RUN(rethrow);
    RUN(throw_from_handler);
    RUN(throws_in_destructors);
    RUN(exception_pointers);
    RUN(nested_exceptions);
    RUN(inside_noexcept);
    RUN(virtual_bases);
    RUN(throws_of_the_library);
    RUN(unusual_frames);
    RUN(pushed_arguments);
    RUN(no_slot_is_lost);
    RUN(preserved_registers);
    RUN(rethrow_while_rethrown);
    return 0;
}
