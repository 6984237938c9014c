/* The settings of the exception runtime, -lunspool_eh. docs/cxx.md is the manual for this header.
 */
#ifndef UNSPOOL_EH_H
#define UNSPOOL_EH_H

#include "unspool.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sets how many exceptions can exist at once, in all tasks together, and the size of the largest
 * thrown object. Write it once, at file scope. The default is 8 of 128 bytes. */
#define UNSPOOL_EXCEPTIONS(count, bytes) UNSPOOL_EXCEPTIONS_(count, bytes, )

/* Sets the RAM in which a throw over the linker's table notes its landing pads, so that it decodes
 * no frame twice. 0 turns that off. Write it once, at file scope. The default holds 32 pads. */
#define UNSPOOL_THROW_ROUTE(bytes) UNSPOOL_THROW_ROUTE_(bytes, )

/* One task's exceptions. It starts as zeros, and only the runtime reads it. */
struct unspool_exception_state {
    void *caught;
    unsigned uncaught;
    void *propagating;
};

/* Optional, under an RTOS: the running task's own state; NULL when no task runs. */
struct unspool_exception_state *unspool_port_exception_state(void);

/* Only on processors without atomic instructions, such as Cortex-M0: a few instructions' exclusion
 * from every task and interrupt that throws. The default masks interrupts, which is not enough for
 * two cores or unprivileged tasks. */
uintptr_t unspool_port_enter_critical(void);
void unspool_port_leave_critical(uintptr_t key);

/* ---- What those macros expand to. Not for direct use. ---- */

struct unspool_exception_pool {
    char *start, *end;
    size_t slot_size, object_size;
};

extern const struct unspool_exception_pool unspool_exception_pool;

#define UNSPOOL_EXCEPTION_HEADER_ 128
#define UNSPOOL_SLOT_(bytes) (UNSPOOL_EXCEPTION_HEADER_ + ((bytes) + 15) / 16 * 16)
#define UNSPOOL_EXCEPTIONS_(count, bytes, linkage)                                                 \
    __attribute__((aligned(16))) static char                                                       \
        unspool_exception_slots[(count) > 0 ? (count) * (long)UNSPOOL_SLOT_(bytes) : -1];          \
    UNSPOOL_DEFINE_(unspool_exception_pool)                                                        \
    linkage const struct unspool_exception_pool unspool_exception_pool = {                         \
        unspool_exception_slots, unspool_exception_slots + sizeof unspool_exception_slots,         \
        UNSPOOL_SLOT_(bytes), (bytes)}

struct unspool_room {
    void *start, *end;
};

extern const struct unspool_room unspool_route_room;

#define UNSPOOL_THROW_ROUTE_(bytes, linkage)                                                       \
    static uintptr_t                                                                               \
        unspool_route_words[(bytes) / sizeof(uintptr_t) + ((bytes) < sizeof(uintptr_t))];          \
    UNSPOOL_DEFINE_(unspool_route_room)                                                            \
    linkage const struct unspool_room unspool_route_room = {                                       \
        unspool_route_words, unspool_route_words + (bytes) / sizeof(uintptr_t)}

#ifdef __cplusplus
}
#endif

#endif
