/* The compact personality routines. Every object built with -funwind-tables refers to them, and
 * would otherwise drag in libgcc's unwinder. A backtrace never calls them.
 *
 * If the firmware throws, libgcc's unwinder is linked after all, and its own pr1 and pr2 are weak
 * and lose to these. So these really unwind, with libgcc's interpreter, which is then present. */
#include "../../core/arch.h"

#if UNSPOOL_ARM32 && !defined(UNSPOOL_SNAPSHOT)
enum {
    URC_OK = 0,
    URC_CONTINUE_UNWIND = 8,
    URC_FAILURE = 9,
    ENTRY_IS_INLINE = 1
};

/* _Unwind_Control_Block (EHABI, section 8.2), as far as the personality routine's cache. */
struct control_block {
    uint32_t before[19];
    const uint32_t *entry;
    uint32_t additional;
};

struct gnu_unwind_state {
    uint32_t data;
    const uint32_t *next;
    uint8_t bytes_left, words_left;
};

__attribute__((weak)) int __gnu_unwind_execute(void *context, struct gnu_unwind_state *state);

/* libgcc's own replaces this one whenever anything could call it. */
__attribute__((weak, used)) int __aeabi_unwind_cpp_pr0(void)
{
    return URC_FAILURE;
}

__attribute__((weak, used)) int __aeabi_unwind_cpp_pr1(int phase, struct control_block *block,
                                                       void *context)
{
    (void)phase;
    uint32_t word = block->entry[0];
    struct gnu_unwind_state state = {word << 16, block->entry + 1, 2, (uint8_t)(word >> 16)};
    /* Neither GCC nor clang emits the descriptors that may follow the instructions. */
    bool has_descriptors = !(block->additional & ENTRY_IS_INLINE) && state.next[state.words_left];
    if (has_descriptors || !__gnu_unwind_execute || __gnu_unwind_execute(context, &state) != URC_OK)
        return URC_FAILURE;
    return URC_CONTINUE_UNWIND;
}

__attribute__((weak, used, alias("__aeabi_unwind_cpp_pr1"))) int
__aeabi_unwind_cpp_pr2(int phase, struct control_block *block, void *context);
#endif
