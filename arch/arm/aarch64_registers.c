#include "../../core/arch.h"

#if UNSPOOL_AARCH64
/* clang-format off */
const uint8_t unspool_aarch64_columns[UNSPOOL_AARCH64_REGISTERS] = {
    14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32,
    4,  5,  6,  7,  8,  9,  10, 11, 12, 13, UNSPOOL_FP, UNSPOOL_LR, UNSPOOL_SP, UNSPOOL_PC};
/* clang-format on */
#endif
