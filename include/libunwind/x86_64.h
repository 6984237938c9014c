/* <libunwind.h> for x86_64. The register numbers are DWARF's. */
#ifndef UNSPOOL_LIBUNWIND_X86_64_H
#define UNSPOOL_LIBUNWIND_X86_64_H

#define UNW_TARGET_X86_64 1

/* clang-format off */
typedef enum {
    UNW_X86_64_RAX, UNW_X86_64_RDX, UNW_X86_64_RCX, UNW_X86_64_RBX, UNW_X86_64_RSI,
    UNW_X86_64_RDI, UNW_X86_64_RBP, UNW_X86_64_RSP, UNW_X86_64_R8, UNW_X86_64_R9,
    UNW_X86_64_R10, UNW_X86_64_R11, UNW_X86_64_R12, UNW_X86_64_R13, UNW_X86_64_R14,
    UNW_X86_64_R15, UNW_X86_64_RIP,
    UNW_X86_64_CFA = UNW_X86_64_RSP
} x86_64_regnum_t;
/* clang-format on */

#define UNW_TDEP_IP UNW_X86_64_RIP
#define UNW_TDEP_SP UNW_X86_64_RSP
#define UNW_TDEP_EH UNW_X86_64_RAX
#define UNW_TDEP_NUM_EH_REGS 2
#define UNW_TDEP_LAST_REG UNW_X86_64_RIP
#define UNW_TDEP_CURSOR_LEN 72

#define unw_is_fpreg(number) ((void)(number), 0)

typedef long double unw_fpreg_t;

typedef struct unw_context {
    unw_word_t regs[17]; /* by number */
} unw_context_t;

#endif
