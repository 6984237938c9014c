/* What can go wrong on IA-64 alone, for tests/support/scenario.py. */
#include <unspool_ia64.h>

#include "scenario_main.h"

FRAME int leaf(int divisor)
{
    return 100 / divisor;
}

FRAME void divides_by_zero(void)
{
    sink = leaf(sink);
}

FRAME void misaligned(void)
{
    __asm__ volatile("ssm psr.ac ;; srlz.d ;; st8 [%0] = r0" : : "r"(task_stack + 3) : "memory");
    sink = 1;
}

FRAME void consumes_nat(void)
{
    static _Alignas(16) const uint64_t nat_value[2] = {0, 0x1fffe};
    __asm__ volatile(";; ldf.fill f6 = [%0] ;; getf.sig r14 = f6 ;; st8 [%1] = r14 ;;"
                     :
                     : "r"(nat_value), "r"(task_stack)
                     : "r14", "memory");
}

/* A descriptor that leads into data, and has a gp that is none. */
FRAME void calls_into_data(void)
{
    static _Alignas(16) uint64_t a_break[2] = {0x42 << 11, 0};
    static volatile uintptr_t descriptor[2];
    descriptor[0] = (uintptr_t)a_break;
    descriptor[1] = (uintptr_t)board_unmapped;
    void (*volatile call)(void) = (void (*)(void))descriptor;
    call();
    STAY();
}

FRAME void loses_its_stack(void)
{
    __asm__ volatile(";; mov sp = %0 ;; st8 [sp] = r0 ;;" : : "r"(board_unmapped) : "memory");
}

FRAME void has_no_stack(void)
{
    loses_its_stack();
    STAY();
}

FRAME void recurses(uintptr_t depth)
{
    depth == 0 ? divides_by_zero() : recurses(depth - 1);
    STAY();
}

/* The handler gives up on an interruption that came through unspool_ia64_exception_entry(). */
__attribute__((used)) void unspool_port_ia64_exception(struct unspool_ia64_context *context)
{
    unspool_ia64_fault(context);
}

FRAME void unhandled(void)
{
    board_interrupt(0);
    STAY();
}

/* Overwrites the caller's return address, where the register stack has put it. */
FRAME void overwrite(uintptr_t old, uintptr_t new)
{
    uintptr_t *top;
    __asm__ volatile(";; flushrs ;; mov %0 = ar.bspstore ;;" : "=r"(top));
    for (volatile uintptr_t *at = top - 16; at < top; at++) {
        if (*at == old)
            *at = new;
    }
    __asm__ volatile(";; mov r14 = ar.rnat ;; mov ar.bspstore = %0 ;; mov ar.rnat = r14 ;;"
                     :
                     : "r"(top)
                     : "r14", "memory");
}

FRAME void victim(uintptr_t damage)
{
    overwrite((uintptr_t)__builtin_return_address(0), damage);
    trace_both_ways();
    board_exit(0);
}

FRAME void garbage_return_address(void)
{
    victim(0x41414140);
    STAY();
}
