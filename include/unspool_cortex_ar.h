/* The exceptions of Cortex-A and Cortex-R in AArch32. See docs/cortex-ar.md. */
#ifndef UNSPOOL_CORTEX_AR_PUBLIC_H
#define UNSPOOL_CORTEX_AR_PUBLIC_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each is its vector's place in the table. */
enum unspool_arm_exception {
    UNSPOOL_ARM_UNDEFINED = 1,
    UNSPOOL_ARM_SVC = 2,
    UNSPOOL_ARM_PREFETCH_ABORT = 3,
    UNSPOOL_ARM_DATA_ABORT = 4,
    UNSPOOL_ARM_IRQ = 6,
    UNSPOOL_ARM_FIQ = 7
};

/* The interrupted registers, with sp and lr from the interrupted mode's bank. `pc` is the
 * instruction that faulted, or else the next one to run; its bit 0 is set in Thumb code. */
struct unspool_arm_context {
    uint32_t r[13];
    uint32_t sp, lr, pc, cpsr;
    uint32_t exception; /* an enum unspool_arm_exception */
};

/* unspool_fault_entry() serves every vector, and tells the two aborts apart by IFAR. Firmware that
 * recovers from prefetch aborts, and so leaves old values there, names these instead. */
void unspool_arm_prefetch_abort_entry(void);
void unspool_arm_data_abort_entry(void);

/* Branch here from any vector but reset. It saves the registers on Supervisor mode's stack, calls
 * unspool_port_arm_exception() in that mode with interrupts masked, and resumes with `r`, `pc` and
 * `cpsr` as that leaves them. Traces from the handler go on into the interrupted code. */
void unspool_arm_exception_entry(void);
void unspool_port_arm_exception(struct unspool_arm_context *context);

/* Reports an exception that the firmware cannot handle, then halts. */
__attribute__((noreturn)) void unspool_arm_fault(const struct unspool_arm_context *context);

#ifdef __cplusplus
}
#endif

#endif
