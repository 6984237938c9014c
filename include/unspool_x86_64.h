/* Entries for the gates of an x86_64 IDT. See docs/x86_64.md. */
#ifndef UNSPOOL_X86_64_PUBLIC_H
#define UNSPOOL_X86_64_PUBLIC_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The interrupted registers. `error` is 0 for a vector without an error code. */
struct unspool_x86_64_context {
    uint64_t rax, rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15;
    uint64_t vector, error;
    uint64_t rip, cs, rflags, rsp, ss;
};

/* Element `vector` is the entry for that vector's gate. It reports from the emergency stack, then
 * halts. */
extern const char unspool_x86_64_fault_stubs[32][16];

/* Each of these saves the general registers, calls unspool_port_x86_64_exception(), and resumes
 * from the context as that leaves it. Traces from the handler go on into the interrupted code. */
extern const char unspool_x86_64_exception_stubs[256][16];
void unspool_port_x86_64_exception(struct unspool_x86_64_context *context);

/* Reports an exception that the firmware cannot handle, then halts. */
__attribute__((noreturn)) void unspool_x86_64_fault(const struct unspool_x86_64_context *context);

#ifdef __cplusplus
}
#endif

#endif
