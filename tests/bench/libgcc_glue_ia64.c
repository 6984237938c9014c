/* The table lookup that libgcc leaves to the platform on IA-64. */
#include <stddef.h>
#include <stdint.h>

struct entry {
    uintptr_t start, end, info;
};

extern const struct entry __ia64_unwind_start[], __ia64_unwind_end[];
extern const char board_code_start[], __gp[];

const struct entry *_Unwind_FindTableEntry(void *pc, uintptr_t *base, uintptr_t *gp, void *room)
{
    (void)room;
    *base = (uintptr_t)board_code_start;
    *gp = (uintptr_t)__gp;
    uintptr_t offset = (uintptr_t)pc - *base;
    size_t low = 0;
    size_t high = (size_t)(__ia64_unwind_end - __ia64_unwind_start);
    while (low < high) {
        const struct entry *entry = &__ia64_unwind_start[(low + high) / 2];
        if (offset < entry->start)
            high = (low + high) / 2;
        else if (offset >= entry->end)
            low = (low + high) / 2 + 1;
        else
            return entry;
    }
    return NULL;
}
