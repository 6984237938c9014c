/* Checked reads: stacks are read only inside the RAM that the firmware stated. */
#ifndef UNSPOOL_RAM_H
#define UNSPOOL_RAM_H

#include "memory.h"

/* How many bytes of stated RAM there are from `address` on; 0 if it lies outside. */
unspool_word unspool_ram_left(unspool_word address);

/* Whether `size` bytes of words can be loaded from `address`. */
UNSPOOL_INLINE bool unspool_stack_holds(unspool_word address, unspool_word size)
{
    return address % UNSPOOL_WORD == 0 && unspool_ram_left(address) >= size;
}

/* Whether no caller's frame can lie above `sp`. */
UNSPOOL_INLINE bool unspool_is_stack_top(unspool_word sp)
{
    return unspool_ram_left(sp - 1) == 1 || unspool_arch_is_initial_sp(sp);
}

#endif
