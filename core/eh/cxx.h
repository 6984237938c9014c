/* C++ exceptions, laid out as libstdc++ has them: its std::exception_ptr, std::terminate() and
 * personality routine stay in use beside this runtime. Its names are weak here, so that firmware
 * written in C links without it. */
#ifndef UNSPOOL_EH_CXX_H
#define UNSPOOL_EH_CXX_H

#include "abi.h"

typedef void unspool_handler(void);

struct unspool_type {
    const void *methods;
    const char *name;
};

/* __cxa_exception, or __cxa_dependent_exception: a further throw of another's object. */
struct unspool_cxx_exception {
    union {
        const struct unspool_type *type;
        void *primary_object;
    };
    void (*destructor)(void *object);
    unspool_handler *unexpected_handler, *terminate_handler;
    struct unspool_cxx_exception *next_caught;
    int handler_count; /* negated while it is rethrown */
#if UNSPOOL_EHABI
    unspool_word unused[2];
#else
    int personality_selector;
    unspool_word personality_words[3];
    void *caught_object;
#endif
    struct unspool_exception base;
};

/* One place in the pool. The thrown object follows. */
struct unspool_slot {
    int references;
    int taken; /* padding, to libstdc++ */
    struct unspool_cxx_exception exception;
};

_Static_assert(sizeof(struct unspool_slot) <= UNSPOOL_EXCEPTION_HEADER_, "the pool relies on it");

/* "GNUCC++" and a last byte: as a number, or on EHABI as characters. */
#if UNSPOOL_EHABI && !UNSPOOL_BIG_ENDIAN
#define UNSPOOL_CLASS(number) __builtin_bswap64(number)
#else
#define UNSPOOL_CLASS(number) ((uint64_t)(number))
#endif
#define UNSPOOL_CXX_CLASS UNSPOOL_CLASS(0x474e5543432b2b00)
#define UNSPOOL_DEPENDENT UNSPOOL_CLASS(1)

/* A class's virtual function number `index`. */
#ifndef UNSPOOL_VIRTUAL
#define UNSPOOL_VIRTUAL(object, index) ((*(const unspool_word *const *)(object))[index])
#endif

#define UNSPOOL_FROM_LIBSTDCXX(name) __asm__(name) __attribute__((weak))

extern unspool_handler *unspool_terminate_handler __asm__("_ZN10__cxxabiv119__terminate_handlerE");
extern void __gxx_personality_v0(void) __attribute__((weak));

/* The default terminate handler. */
unspool_handler unspool_report_termination;

/* std::terminate() */
__attribute__((noreturn)) void unspool_terminate(void);

/* Reports the exception that is being handled, if any, then halts. */
__attribute__((noreturn)) void unspool_report_termination_at(struct unspool_cursor *cursor);

/* Prints a mangled type name: as source code if it is simple, else as it is. */
struct unspool_line;
void unspool_print_type_name(struct unspool_line *line, const char *name);

void *__cxa_begin_catch(struct unspool_exception *exception);
struct unspool_cxx_exception *__cxa_allocate_dependent_exception(void);

/* Ends one throw of an exception, and its object with the last. */
void unspool_release(int reason, struct unspool_exception *exception);

UNSPOOL_INLINE bool unspool_is_cxx(const struct unspool_exception *exception)
{
    return (exception->class & ~UNSPOOL_DEPENDENT) == UNSPOOL_CXX_CLASS;
}

UNSPOOL_INLINE struct unspool_cxx_exception *unspool_as_cxx(struct unspool_exception *exception)
{
    return (struct unspool_cxx_exception *)(exception + 1) - 1;
}

UNSPOOL_INLINE struct unspool_slot *unspool_slot_of(void *object)
{
    return (struct unspool_slot *)object - 1;
}

UNSPOOL_INLINE void *unspool_thrown_object(struct unspool_exception *exception)
{
    return UNSPOOL_UNLIKELY(exception->class & UNSPOOL_DEPENDENT)
               ? unspool_as_cxx(exception)->primary_object
               : exception + 1;
}

UNSPOOL_INLINE void **unspool_caught_object(struct unspool_exception *exception)
{
#if UNSPOOL_EHABI
    return &exception->caught_object;
#else
    return &unspool_as_cxx(exception)->caught_object;
#endif
}

UNSPOOL_INLINE bool unspool_is_pointer(const struct unspool_type *type)
{
    return ((bool (*)(const struct unspool_type *))UNSPOOL_VIRTUAL(type, 2))(type);
}

/* Whether `handler` catches a `thrown`. `*object` becomes what the handler would receive. */
UNSPOOL_INLINE bool unspool_type_catches(const struct unspool_type *handler,
                                         const struct unspool_type *thrown, void **object)
{
    typedef bool do_catch(const struct unspool_type *, const struct unspool_type *, void **,
                          unsigned);
    if (UNSPOOL_UNLIKELY(unspool_is_pointer(thrown)))
        *object = *(void **)*object;
    return handler == thrown ||
           ((do_catch *)UNSPOOL_VIRTUAL(handler, 4))(handler, thrown, object, 1);
}

/* The same for a C++ exception and a clause's type, for __cxa_begin_catch() to pick up. */
UNSPOOL_INLINE bool unspool_clause_catches(unspool_word type, struct unspool_exception *exception)
{
    void *object = unspool_thrown_object(exception);
    void **caught = unspool_caught_object(exception);
    *caught = object;
    return type == 0 || unspool_type_catches((const struct unspool_type *)type,
                                             unspool_slot_of(object)->exception.type, caught);
}

#endif
