/* AArch64 exceptions that the firmware handles itself, at EL1. See docs/aarch64.md. */
#ifndef UNSPOOL_AARCH64_PUBLIC_H
#define UNSPOOL_AARCH64_PUBLIC_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The interrupted registers. `sp` is the one that was in use: SP_EL0 or SP_EL1. */
struct unspool_aarch64_context {
    uint64_t x[31];
    uint64_t sp, pc, spsr, esr, far;
};

/* Branch here from an exception vector. It saves the registers on SP_EL1's stack, calls
 * unspool_port_aarch64_exception() with interrupts masked, and resumes with `x`, `pc` and `spsr` as
 * that leaves them. Traces from the handler go on into the interrupted code. */
void unspool_aarch64_exception_entry(void);
void unspool_port_aarch64_exception(struct unspool_aarch64_context *context);

/* Reports a synchronous exception or an SError that the firmware cannot handle, then halts. */
__attribute__((noreturn)) void unspool_aarch64_fault(const struct unspool_aarch64_context *context);

#ifdef __cplusplus
}
#endif

#endif
