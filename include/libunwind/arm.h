/* <libunwind.h> for 32-bit ARM. The register numbers are DWARF's. */
#ifndef UNSPOOL_LIBUNWIND_ARM_H
#define UNSPOOL_LIBUNWIND_ARM_H

#define UNW_TARGET_ARM 1

/* clang-format off */
typedef enum {
    UNW_ARM_R0, UNW_ARM_R1, UNW_ARM_R2, UNW_ARM_R3, UNW_ARM_R4,
    UNW_ARM_R5, UNW_ARM_R6, UNW_ARM_R7, UNW_ARM_R8, UNW_ARM_R9,
    UNW_ARM_R10, UNW_ARM_R11, UNW_ARM_R12, UNW_ARM_R13, UNW_ARM_R14,
    UNW_ARM_R15,
    UNW_ARM_D0 = 256, UNW_ARM_D1, UNW_ARM_D2, UNW_ARM_D3, UNW_ARM_D4,
    UNW_ARM_D5, UNW_ARM_D6, UNW_ARM_D7, UNW_ARM_D8, UNW_ARM_D9,
    UNW_ARM_D10, UNW_ARM_D11, UNW_ARM_D12, UNW_ARM_D13, UNW_ARM_D14,
    UNW_ARM_D15, UNW_ARM_D16, UNW_ARM_D17, UNW_ARM_D18, UNW_ARM_D19,
    UNW_ARM_D20, UNW_ARM_D21, UNW_ARM_D22, UNW_ARM_D23, UNW_ARM_D24,
    UNW_ARM_D25, UNW_ARM_D26, UNW_ARM_D27, UNW_ARM_D28, UNW_ARM_D29,
    UNW_ARM_D30, UNW_ARM_D31,
    UNW_ARM_CFA = UNW_ARM_R13
} arm_regnum_t;
/* clang-format on */

#define UNW_TDEP_IP UNW_ARM_R15
#define UNW_TDEP_SP UNW_ARM_R13
#define UNW_TDEP_EH UNW_ARM_R0
#define UNW_TDEP_NUM_EH_REGS 2
#define UNW_TDEP_LAST_REG UNW_ARM_D31
#define UNW_TDEP_CURSOR_LEN 72

#define unw_is_fpreg(number) ((number) >= UNW_ARM_D0 && (number) <= UNW_ARM_D31)

typedef double unw_fpreg_t;

typedef struct unw_context {
    unw_word_t regs[16]; /* r0-r15 */
    uint64_t fpregs[8];  /* d8-d15 */
} unw_context_t;

#endif
