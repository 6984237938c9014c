/* Makes function descriptors: the address of a function's code, and its gp.
 *
 * The pool is a hash table that is never more than half full, so a search takes constant time. A
 * slot is claimed with one compare-and-swap and then never changes its function. */
#include "../../core/arch.h"

#if UNSPOOL_IA64
#include "../../core/hash.h"
#include "../../include/unspool_ia64.h"
#include "config.h"
#include "image.h"

enum {
    SLOTS = 2 * UNSPOOL_IA64_DESCRIPTORS
};

static struct {
    volatile uint64_t entry, gp;
} pool[SLOTS];

static unsigned taken;

static bool reserve(void)
{
    if (__atomic_add_fetch(&taken, 1, __ATOMIC_RELAXED) <= UNSPOOL_IA64_DESCRIPTORS)
        return true;
    __atomic_sub_fetch(&taken, 1, __ATOMIC_RELAXED);
    return false;
}

unspool_ia64_function *unspool_ia64_function_at(uintptr_t entry)
{
    struct unspool_ia64_procedure procedure;
    enum unspool_stop stop = unspool_ia64_find_procedure(entry, true, &procedure);
    if ((stop != UNSPOOL_OK && stop != UNSPOOL_NO_UNWIND_INFO) || entry == 0 ||
        entry % UNSPOOL_IA64_BUNDLE != 0)
        return NULL;

    unsigned slot = unspool_hash_short(unspool_hash(0, (uint32_t)(entry / UNSPOOL_IA64_BUNDLE)));
    for (slot %= SLOTS; pool[slot].entry != entry;) {
        if (pool[slot].entry != 0) {
            slot = (slot + 1) % SLOTS;
        } else if (!reserve()) {
            return NULL;
        } else if (!__sync_bool_compare_and_swap(&pool[slot].entry, 0, entry)) {
            __atomic_sub_fetch(&taken, 1, __ATOMIC_RELAXED);
        }
    }
    /* Whoever finds the slot writes this, so none returns it half made, and a function that is
     * loaded where another was gets its own gp. */
    pool[slot].gp = unspool_ia64_gp_for(entry);
    return (unspool_ia64_function *)(uintptr_t)&pool[slot];
}
#endif
