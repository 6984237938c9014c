/* Exception objects, from a fixed pool that every task and interrupt shares without a lock. */
#include "atomic.h"
#include "cxx.h"

UNSPOOL_INLINE struct unspool_slot *take_slot(void)
{
    const struct unspool_exception_pool *pool = &unspool_exception_pool;
    char *at = pool->start;
    while (UNSPOOL_UNLIKELY(!unspool_claim(&((struct unspool_slot *)at)->taken))) {
        at += pool->slot_size;
        if (at == pool->end)
            unspool_eh_panic(
                "all %u exception objects are in use; raise the count in UNSPOOL_EXCEPTIONS",
                (unsigned)((size_t)(at - pool->start) / pool->slot_size), 0);
    }
    struct unspool_slot *slot = (struct unspool_slot *)at;
    slot->exception.handler_count = 0;
    return slot;
}

UNSPOOL_INLINE void give_back(struct unspool_slot *slot)
{
    __atomic_store_n(&slot->taken, 0, __ATOMIC_RELEASE);
}

UNSPOOL_ABI void *__cxa_allocate_exception(size_t size)
{
    if (UNSPOOL_UNLIKELY(size > unspool_exception_pool.object_size))
        unspool_eh_panic(
            "an exception of %u bytes exceeds %u; raise the size in UNSPOOL_EXCEPTIONS",
            (unsigned)size, (unsigned)unspool_exception_pool.object_size);
    return take_slot() + 1;
}

UNSPOOL_ABI void __cxa_free_exception(void *object)
{
    give_back(unspool_slot_of(object));
}

UNSPOOL_ABI struct unspool_cxx_exception *__cxa_allocate_dependent_exception(void)
{
    return &unspool_slot_of(__cxa_allocate_exception(0))->exception;
}

UNSPOOL_ABI void __cxa_free_dependent_exception(struct unspool_cxx_exception *exception)
{
    give_back(unspool_slot_of(exception + 1));
}

static void give_back_at_exit(struct unspool_slot *const *slot)
{
    give_back(*slot);
}

/* With -fexceptions, even a destructor that throws does not lose its slot. */
UNSPOOL_NOINLINE static void destroy(struct unspool_slot *slot)
{
    __attribute__((cleanup(give_back_at_exit))) struct unspool_slot *doomed = slot;
    doomed->exception.destructor(slot + 1);
}

void unspool_release(int reason, struct unspool_exception *exception)
{
    if (UNSPOOL_UNLIKELY(reason > UNSPOOL_URC_FOREIGN_EXCEPTION_CAUGHT))
        unspool_terminate();
    struct unspool_slot *slot = unspool_slot_of(unspool_thrown_object(exception));
    if (UNSPOOL_UNLIKELY(&slot->exception.base != exception))
        give_back(unspool_slot_of(exception + 1));
    /* The only owner has nobody to race with. */
    if (__atomic_load_n(&slot->references, __ATOMIC_ACQUIRE) != 1 &&
        unspool_add(&slot->references, -1) != 0)
        return;
    if (slot->exception.destructor)
        destroy(slot);
    else
        give_back(slot);
}
