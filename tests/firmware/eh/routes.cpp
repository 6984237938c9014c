/* Throws through cleanups, with ROUTE_BYTES of room to note them in. */
#include <unspool_eh.h>

#include "checking.h"

#ifdef ROUTE_BYTES
UNSPOOL_THROW_ROUTE(ROUTE_BYTES);
#endif

#define APART __attribute__((noipa))

enum twist {
    NONE,
    NESTS,    /* the destructor throws and catches an exception of its own */
    SPECIFIES /* libstdc++ has to judge a frame */
};

static const unsigned DEEPEST = 40;

struct Chain {
    twist kind;
    unsigned twist_at, destroyed;
};

static void throw_through(unsigned depth, twist kind, unsigned twist_at);
static void descend(Chain *chain, unsigned level);

APART static unsigned mark(unsigned level)
{
    return level * 0x01010101U;
}

APART static void destroy(Chain *chain, unsigned level, unsigned marked, double real)
{
    CHECK(level == ++chain->destroyed && marked == mark(level) && real == mark(level) * 0.5);
    if (chain->kind == NESTS && level == chain->twist_at)
        throw_through(3, NONE, 0);
}

/* The compiler keeps its members in preserved registers. */
struct Guard {
    Chain *chain;
    unsigned level, marked;
    double real;
    __attribute__((always_inline)) ~Guard()
    {
        destroy(chain, level, marked, real);
    }
};

APART static void pass(Chain *chain, unsigned level)
{
    SCRAMBLE();
    descend(chain, level);
    CHECK(false);
}

APART static void specify(Chain *chain, unsigned level) throw(unsigned)
{
    pass(chain, level);
}

APART static void descend(Chain *chain, unsigned level)
{
    if (level == 0)
        throw 7U;
    Guard guard{chain, level, mark(level), mark(level) * 0.5};
    (chain->kind == SPECIFIES && level == chain->twist_at ? specify : pass)(chain, level - 1);
}

APART static void throw_through(unsigned depth, twist kind, unsigned twist_at)
{
    Chain chain{kind, twist_at, 0};
    try {
        descend(&chain, depth);
        CHECK(false);
    } catch (char) {
        CHECK(false);
    } catch (unsigned value) {
        CHECK(value == 7 && chain.destroyed == depth);
    }
}

static void every_depth()
{
    for (unsigned depth = 0; depth <= DEEPEST; depth++)
        throw_through(depth, NONE, 0);
}

static void a_throw_in_each_destructor()
{
    for (unsigned level = 1; level <= DEEPEST; level++)
        throw_through(DEEPEST, NESTS, level);
}

static void an_unusual_frame_at_each_level()
{
    for (unsigned level = 1; level <= DEEPEST; level++)
        throw_through(DEEPEST, SPECIFIES, level);
}

static void the_route_is_free_afterwards()
{
    uintptr_t *first = static_cast<uintptr_t *>(unspool_route_room.start);
    *first = 0;
    throw_through(1, NONE, 0);
    CHECK((*first != 0) == (unspool_route_room.end != first));
}

int main()
{
    RUN(every_depth);
    RUN(a_throw_in_each_destructor);
    RUN(an_unusual_frame_at_each_level);
    RUN(the_route_is_free_afterwards);
    return 0;
}
