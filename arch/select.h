/* Picks the architecture. A device build follows the compiler; a host build defines
 * UNSPOOL_SNAPSHOT and one row of these macros itself. Assembly includes this file too. */
#ifndef UNSPOOL_ARCH_SELECT_H
#define UNSPOOL_ARCH_SELECT_H

#ifndef UNSPOOL_SNAPSHOT
#define UNSPOOL_WORD_SIZE __SIZEOF_POINTER__
#define UNSPOOL_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

#if defined(__arm__) && __ARM_ARCH_PROFILE == 'M'
#define UNSPOOL_ARM32 1
#define UNSPOOL_CORTEX_M __ARM_ARCH
#elif defined(__arm__)
#define UNSPOOL_ARM32 1
#define UNSPOOL_CORTEX_AR 1
#elif defined(__aarch64__)
#define UNSPOOL_AARCH64 1
#elif defined(__mips__)
#define UNSPOOL_MIPS 1
#elif defined(__x86_64__)
#define UNSPOOL_X86_64 1
#elif defined(__ia64__) && !UNSPOOL_BIG_ENDIAN && UNSPOOL_WORD_SIZE == 8
#define UNSPOOL_IA64 1
#endif
#endif

#if UNSPOOL_ARM32
#include "arm/arm32.h"
#elif UNSPOOL_AARCH64
#include "arm/aarch64.h"
#elif UNSPOOL_MIPS
#include "mips/mips.h"
#elif UNSPOOL_X86_64
#include "x86_64/x86_64.h"
#elif UNSPOOL_IA64
#include "ia64/ia64.h"
#else
#error "unspool does not support this processor; docs/porting.md shows what that takes"
#endif

#endif
