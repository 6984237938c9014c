#include "../../core/arch.h"

#if UNSPOOL_MIPS
#define NONE UNSPOOL_NO_COLUMN

/* clang-format off */
const uint8_t unspool_mips_columns[UNSPOOL_MIPS_REGISTERS] = {
    NONE, 13, 14,   15,   16, 17,         18,         19,
    20,   21, 22,   23,   24, 25,         26,         27,
    4,    5,  6,    7,    8,  9,          10,         11,
    28,   29, NONE, NONE, 12, UNSPOOL_SP, UNSPOOL_FP, UNSPOOL_LR};
/* clang-format on */
#endif
