/* The target's machine word, which on the host need not be the compiler's. */
#ifndef UNSPOOL_WORD_H
#define UNSPOOL_WORD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef UNSPOOL_SNAPSHOT
typedef uintptr_t unspool_word;
typedef intptr_t unspool_signed;
#elif UNSPOOL_WORD_SIZE == 8
typedef uint64_t unspool_word;
typedef int64_t unspool_signed;
#else
typedef uint32_t unspool_word;
typedef int32_t unspool_signed;
#endif

#define UNSPOOL_WORD ((unspool_word)sizeof(unspool_word))
#define UNSPOOL_WORD_BITS (8 * UNSPOOL_WORD)
#define UNSPOOL_WORD_MAX (~(unspool_word)0)

/* The paths that run for every frame must not depend on the optimiser's mood at -Os. */
#define UNSPOOL_INLINE static inline __attribute__((always_inline, unused))
#define UNSPOOL_NOINLINE __attribute__((noinline))
#define UNSPOOL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNSPOOL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* For what only assembly refers to, which link-time optimisation cannot see. */
#define UNSPOOL_FROM_ASSEMBLY __attribute__((used))

#endif
