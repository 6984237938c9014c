/* IA-64 interruptions and function descriptors. See docs/ia64.md. */
#ifndef UNSPOOL_IA64_PUBLIC_H
#define UNSPOOL_IA64_PUBLIC_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A floating-point register as stf.spill writes it. */
struct __attribute__((aligned(16))) unspool_ia64_float {
    uint64_t significand, exponent;
};

/* The interrupted registers. The stacked ones are in the backing store, from `bsp` on; f32-f127
 * are not saved. */
struct unspool_ia64_context {
    uint64_t gr[32], br[8];
    uint64_t pr, unat, lc, fpsr;
    uint64_t nat; /* bit n is the NaT bit of gr[n] */
    uint64_t pfs, ccv, rsc;
    uint64_t iip, ipsr, ifs, bsp, isr, ifa, iim;
    uint64_t vector;                     /* its offset in the interruption vector table */
    struct unspool_ia64_float f2_31[30]; /* f2 is the first */
};

/* Branch here, or to unspool_fault_entry(), from a vector, after `mov r16 = ip`. It saves the
 * registers on the current stack, calls unspool_port_ia64_exception() with interrupts off, and
 * resumes from the context as that leaves it. Traces from the handler go on into the interrupted
 * code. */
void unspool_ia64_exception_entry(void);
void unspool_port_ia64_exception(struct unspool_ia64_context *context);

/* From that handler: reports an interruption that the firmware cannot handle, then halts. */
__attribute__((noreturn)) void unspool_ia64_fault(const struct unspool_ia64_context *context);

/* A pointer, fit to be called, to the function whose code starts at `entry`: always the same one.
 * NULL if `entry` is in no image, or if the pool of UNSPOOL_IA64_DESCRIPTORS is full. */
typedef void unspool_ia64_function(void);
unspool_ia64_function *unspool_ia64_function_at(uintptr_t entry);

#ifdef __cplusplus
}
#endif

#endif
