#include "../../core/arch.h"

#if UNSPOOL_X86_64
/* clang-format off */
const uint8_t unspool_x86_64_columns[UNSPOOL_X86_64_REGISTERS] = {
    /* rax rdx rcx rbx */  9,  10, 11,         4,
    /* rsi rdi rbp rsp */  12, 13, UNSPOOL_FP, UNSPOOL_SP,
    /* r8-r11 */           14, 15, 16,         17,
    /* r12-r15 */          5,  6,  7,          8,
    UNSPOOL_PC};
/* clang-format on */
#endif
