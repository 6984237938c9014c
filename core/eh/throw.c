/* C++'s throw expressions (Itanium C++ ABI, level II). Their entries are in entries.S. */
#include "atomic.h"
#include "cxx.h"

extern unspool_handler *const
    unexpected_handler UNSPOOL_FROM_LIBSTDCXX("_ZN10__cxxabiv120__unexpected_handlerE");

UNSPOOL_INLINE void initialise(struct unspool_cxx_exception *exception, uint64_t class)
{
    /* Firmware without that variable has no handlers, and no exception specifications. */
    exception->unexpected_handler = &unexpected_handler ? unexpected_handler : NULL;
    exception->terminate_handler = unspool_terminate_handler;
    exception->base.class = class;
    exception->base.cleanup = unspool_release;
}

UNSPOOL_INLINE struct unspool_slot *initialise_primary(void *object,
                                                       const struct unspool_type *type,
                                                       void (*destructor)(void *), int references)
{
    struct unspool_slot *slot = unspool_slot_of(object);
    slot->references = references;
    slot->exception.type = type;
    slot->exception.destructor = destructor;
    initialise(&slot->exception, UNSPOOL_CXX_CLASS);
    return slot;
}

/* For std::make_exception_ptr(). */
UNSPOOL_ABI struct unspool_slot *__cxa_init_primary_exception(void *object,
                                                              const struct unspool_type *type,
                                                              void (*destructor)(void *))
{
    return initialise_primary(object, type, destructor, 0);
}

UNSPOOL_FROM_ASSEMBLY struct unspool_exception *unspool_throw_from(void *object,
                                                                   const struct unspool_type *type,
                                                                   void (*destructor)(void *),
                                                                   struct unspool_cursor *caller)
{
    struct unspool_exception *exception =
        &initialise_primary(object, type, destructor, 1)->exception.base;
    unspool_exception_state()->uncaught++;
    return unspool_search(exception, caller);
}

/* A header holds the state of one throw, so a destructor's `throw;` of the very exception that is
 * unwinding it needs another. */
static struct unspool_exception *share(struct unspool_exception *original)
{
    struct unspool_cxx_exception *exception = __cxa_allocate_dependent_exception();
    exception->primary_object = unspool_thrown_object(original);
    unspool_add(&unspool_slot_of(exception->primary_object)->references, 1);
    initialise(exception, UNSPOOL_CXX_CLASS | UNSPOOL_DEPENDENT);
    return &exception->base;
}

UNSPOOL_FROM_ASSEMBLY struct unspool_exception *unspool_rethrow_from(unspool_word unused0,
                                                                     unspool_word unused1,
                                                                     unspool_word unused2,
                                                                     struct unspool_cursor *caller)
{
    (void)unused0, (void)unused1, (void)unused2;
    struct unspool_exception_state *state = unspool_exception_state();
    struct unspool_cxx_exception *caught = state->caught;
    if (!caught)
        return NULL;
    struct unspool_exception *exception = &caught->base;
    if (!unspool_is_cxx(exception)) {
        state->caught = NULL;
    } else {
        state->uncaught++;
        if (caught->handler_count > 0)
            caught->handler_count = -caught->handler_count;
        else
            exception = share(exception);
    }
    return exception->stop ? exception : unspool_search(exception, caller);
}

UNSPOOL_FROM_ASSEMBLY void unspool_after_cxx_search_from(struct unspool_exception *exception,
                                                         unspool_word unused1, unspool_word unused2,
                                                         struct unspool_cursor *caller)
{
    (void)unused1, (void)unused2;
    if (exception && !unspool_search_failed(exception)) {
        unspool_unwind(exception, caller, false);
        return; /* to unspool_terminate(), as below */
    }
    if (exception)
        __cxa_begin_catch(exception);
    if (unspool_terminate_handler == unspool_report_termination)
        unspool_report_termination_at(caller);
}
