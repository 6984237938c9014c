/* A throw over the linker's table that decodes each frame once. No cleanup can change what the
 * frames above it have saved, so the search writes down the registers for each landing pad, and
 * the second phase only jumps from one to the next.
 *
 * One throw at a time owns the route, and nobody waits for it. Other throws, pads beyond its room,
 * and any unusual frame are left to the two ordinary phases. */
#include "atomic.h"
#include "raise.h"

#ifndef UNSPOOL_CURSOR_HEADER
static struct {
    int taken;
    struct unspool_exception *owner;
    struct unspool_stopover *next, *end;
    unspool_signed last_selector;    /* 0 if the handler did not fit */
    unspool_word first_pc, first_sp; /* of the first pad's frame, as its call left them */
} route;

UNSPOOL_INLINE bool owns_route(const struct unspool_exception *exception)
{
    return __atomic_load_n(&route.owner, __ATOMIC_RELAXED) == exception;
}

UNSPOOL_INLINE bool has_room(const struct unspool_stopover *at)
{
    return (size_t)((char *)unspool_route_room.end - (const char *)at) >= sizeof *at;
}

UNSPOOL_INLINE bool take_route(struct unspool_exception *exception, const unspool_word *reg)
{
    if (!has_room(unspool_route_room.start) || !unspool_claim(&route.taken))
        return false;
    __atomic_store_n(&route.owner, exception, __ATOMIC_RELAXED);
    route.next = route.end = unspool_route_room.start;
    route.last_selector = 0;
    route.first_pc = reg[UNSPOOL_PC];
    route.first_sp = reg[UNSPOOL_SP];
    return true;
}

UNSPOOL_INLINE void give_route_back(void)
{
    __atomic_store_n(&route.owner, NULL, __ATOMIC_RELAXED);
    __atomic_store_n(&route.taken, 0, __ATOMIC_RELEASE);
}

UNSPOOL_INLINE void copy_words(unspool_word *to, const unspool_word *from, unsigned count)
{
#pragma GCC unroll 16
    for (unsigned i = 0; i < count; i++)
        to[i] = from[i];
}

UNSPOOL_INLINE const struct unspool_shape *shape_of(const struct unspool_site *site)
{
    return site->packed_shape ? site->packed_shape : &site->shape;
}

UNSPOOL_NOINLINE static void add_stopover(const struct _Unwind_Context *context,
                                          const struct target *target)
{
    struct unspool_stopover *stopover = route.end;
    if (!has_room(stopover))
        return;
    route.end = stopover + 1;
    route.last_selector = target->selector;
    copy_words(stopover->reg, context->cursor->frame.reg, UNSPOOL_PRESERVED_COLUMNS);
#if UNSPOOL_FLOATS
    for (unsigned i = 0; i < UNSPOOL_FLOATS; i++)
        copy_words(stopover->floats[i], context->cursor->floats[i], UNSPOOL_FLOAT_WORDS);
#endif
    unspool_registers_aim(stopover->reg, shape_of(&context->site), target->pad);
}

UNSPOOL_NOINLINE static void load_next_stopover(struct unspool_cursor *cursor)
{
    const struct unspool_stopover *stopover = route.next++;
    copy_words(cursor->frame.reg, stopover->reg, UNSPOOL_PRESERVED_COLUMNS);
#if UNSPOOL_FLOATS
    for (unsigned i = 0; i < UNSPOOL_FLOATS; i++)
        copy_words(cursor->floats[i], stopover->floats[i], UNSPOOL_FLOAT_WORDS);
#endif
}

static void unwind(struct unspool_exception *exception, struct unspool_cursor *cursor,
                   bool resuming)
{
    (void)resuming;
    if (!owns_route(exception))
        return;
    load_next_stopover(cursor);
    unspool_signed selector = 0;
    if (route.next == route.end) {
        selector = route.last_selector;
        give_route_back();
    }
    if (selector == 0)
        unspool_begin_cleanup(exception);
    unspool_jump_to_cursor((unspool_word)exception, (unspool_word)selector, cursor);
}

/* If it returns, the cursor has passed no landing pad. */
UNSPOOL_INLINE void plan(struct _Unwind_Context *context, struct unspool_exception *exception,
                         struct unspool_cursor *cursor)
{
    /* An earlier exception at this address was abandoned in a cleanup. */
    if (UNSPOOL_UNLIKELY(owns_route(exception)))
        give_route_back();

    unspool_begin_context(context, cursor);
    unspool_word *reg = cursor->frame.reg;
    unspool_word limit = unspool_stack_limit(reg[UNSPOOL_SP]);
    while (unspool_cursor_examine(cursor, &context->site) == UNSPOOL_OK) {
        struct target target;
        enum verdict verdict = unspool_judge(context, exception, &target);
        if (verdict == CATCH && !owns_route(exception))
            unspool_land(context, exception, target);
        if (verdict != PASS) {
            if (verdict > CATCH || !(owns_route(exception) || take_route(exception, reg)))
                break;
            add_stopover(context, &target);
            if (verdict == CATCH)
                unwind(exception, cursor, false);
        }
        const struct unspool_shape *shape = shape_of(&context->site);
        if (UNSPOOL_UNLIKELY(shape->depth == 0))
            break;
        unspool_word cfa = unspool_shape_cfa(shape, reg);
        if (UNSPOOL_UNLIKELY(!unspool_can_leave(shape, reg, cfa, limit)))
            break;
        unspool_make_moves(shape->moves, reg, cfa);
    }

    if (owns_route(exception)) {
        load_next_stopover(cursor);
        reg[UNSPOOL_PC] = route.first_pc;
        reg[UNSPOOL_SP] = route.first_sp;
        give_route_back();
    }
}

static struct unspool_exception *search(struct unspool_exception *exception,
                                        struct unspool_cursor *cursor)
{
    struct _Unwind_Context context;
    plan(&context, exception, cursor);
    exception->outcome = unspool_search_frames(&context, exception, cursor);
    return exception;
}

const struct unspool_shortcut unspool_route_shortcut = {search, unwind};
#endif
