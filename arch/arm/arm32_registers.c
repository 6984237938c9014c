#include "../../core/arch.h"

#if UNSPOOL_ARM32
const uint8_t unspool_arm_columns[UNSPOOL_ARM_REGISTERS] = {
    11, 12,         13,         14,        5, 6, 7, UNSPOOL_FP, 8, 9, 10, UNSPOOL_FP + 1,
    15, UNSPOOL_SP, UNSPOOL_LR, UNSPOOL_PC};
#endif
