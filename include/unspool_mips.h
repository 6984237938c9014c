/* MIPS exceptions that the firmware handles itself. See docs/api.md. */
#ifndef UNSPOOL_MIPS_PUBLIC_H
#define UNSPOOL_MIPS_PUBLIC_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The interrupted registers. k0 and k1 are not saved. */
struct unspool_mips_context {
    uintptr_t gpr[32];
    uintptr_t epc, status, cause, badvaddr, hi, lo;
};

/* Jump here from an exception vector. It saves the registers on the current stack, calls
 * unspool_port_mips_exception() with interrupts off, and resumes from the context as that leaves
 * it. Traces from the handler go on into the interrupted code. */
void unspool_mips_exception_entry(void);
void unspool_port_mips_exception(struct unspool_mips_context *context);

/* Reports an exception that the firmware cannot handle, then halts. */
__attribute__((noreturn)) void unspool_mips_fault(const struct unspool_mips_context *context);

#ifdef __cplusplus
}
#endif

#endif
