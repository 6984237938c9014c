/* Shared by the programs that the oracle steps through. */
#ifndef ORACLE_PROGRAM_H
#define ORACLE_PROGRAM_H

#include "testing.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The oracle watches from main() to here. */
__attribute__((noreturn)) void oracle_end(void);

/* QEMU's loader sets it before the firmware starts. */
extern volatile uint32_t oracle_choice;

#ifdef __cplusplus
}
#endif

/* A value that the optimiser knows nothing about. */
#define OPAQUE(value)                                                                              \
    __extension__({                                                                                \
        volatile __typeof__(value) opaque_ = (value);                                              \
        opaque_;                                                                                   \
    })

/* Makes the compiler compute a value. */
#define KEEP(value)                                                                                \
    do {                                                                                           \
        __attribute__((unused)) volatile __typeof__(value) kept_ = (value);                        \
    } while (0)

#endif
