/* <libunwind.h> for IA-64. A register's number is that of its file plus its own. */
#ifndef UNSPOOL_LIBUNWIND_IA64_H
#define UNSPOOL_LIBUNWIND_IA64_H

#define UNW_TARGET_IA64 1

typedef enum {
    UNW_IA64_GR = 0,
    UNW_IA64_GP = UNW_IA64_GR + 1,
    UNW_IA64_TP = UNW_IA64_GR + 13,
    UNW_IA64_NAT = UNW_IA64_GR + 128, /* each is 0 or 1 */
    UNW_IA64_FR = UNW_IA64_NAT + 128,
    UNW_IA64_AR = UNW_IA64_FR + 128,
    UNW_IA64_AR_RSC = UNW_IA64_AR + 16,
    UNW_IA64_AR_BSP = UNW_IA64_AR + 17, /* the end of the frame's locals */
    UNW_IA64_AR_CCV = UNW_IA64_AR + 32,
    UNW_IA64_AR_UNAT = UNW_IA64_AR + 36,
    UNW_IA64_AR_FPSR = UNW_IA64_AR + 40,
    UNW_IA64_AR_PFS = UNW_IA64_AR + 64,
    UNW_IA64_AR_LC = UNW_IA64_AR + 65,
    UNW_IA64_AR_EC = UNW_IA64_AR + 66,
    UNW_IA64_BR = UNW_IA64_AR + 128,
    UNW_IA64_RP = UNW_IA64_BR,
    UNW_IA64_PR = UNW_IA64_BR + 8,
    UNW_IA64_CFM,
    UNW_IA64_BSP, /* the address of the frame's r32 */
    UNW_IA64_IP,
    UNW_IA64_SP
} ia64_regnum_t;

#define UNW_TDEP_IP UNW_IA64_IP
#define UNW_TDEP_SP UNW_IA64_SP
#define UNW_TDEP_EH (UNW_IA64_GR + 15)
#define UNW_TDEP_NUM_EH_REGS 4
#define UNW_TDEP_LAST_REG UNW_IA64_SP
#define UNW_TDEP_CURSOR_LEN 112

#define unw_is_fpreg(number) ((number) >= UNW_IA64_FR && (number) < UNW_IA64_AR)

/* As stf.spill writes it. */
typedef union {
    struct {
        unw_word_t bits[2];
    } raw;
    long double for_alignment;
} unw_fpreg_t;

/* It must outlive the cursors that start from it. */
typedef struct unw_context {
    unw_word_t opaque[32];
    unw_fpreg_t floats[20];
} unw_context_t;

#endif
