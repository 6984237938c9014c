/* The two indivisible operations that the pool needs. */
#ifndef UNSPOOL_EH_ATOMIC_H
#define UNSPOOL_EH_ATOMIC_H

#include "abi.h"

#if __GCC_ATOMIC_INT_LOCK_FREE == 2
/* Sets a flag, and says whether it was clear. */
UNSPOOL_INLINE bool unspool_claim(int *flag)
{
    return __atomic_exchange_n(flag, 1, __ATOMIC_ACQUIRE) == 0;
}

UNSPOOL_INLINE int unspool_add(int *count, int amount)
{
    return __atomic_add_fetch(count, amount, __ATOMIC_ACQ_REL);
}
#else
UNSPOOL_INLINE bool unspool_claim(int *flag)
{
    unspool_word key = unspool_port_enter_critical();
    bool was_clear = *flag == 0;
    *flag = 1;
    unspool_port_leave_critical(key);
    return was_clear;
}

UNSPOOL_INLINE int unspool_add(int *count, int amount)
{
    unspool_word key = unspool_port_enter_critical();
    int sum = *count += amount;
    unspool_port_leave_critical(key);
    return sum;
}
#endif

#endif
