/* The sizes of the fixed pools. Override them with -D when building the library. */
#ifndef UNSPOOL_CONFIG_H
#define UNSPOOL_CONFIG_H

/* How deep DW_CFA_remember_state may nest. GCC and clang use one level. */
#ifndef UNSPOOL_CFI_STATES
#define UNSPOOL_CFI_STATES 2
#endif

/* The values that a DWARF expression may hold at once. */
#ifndef UNSPOOL_EXPRESSION_DEPTH
#define UNSPOOL_EXPRESSION_DEPTH 16
#endif

/* The frames that one report prints. */
#ifndef UNSPOOL_REPORT_FRAMES
#define UNSPOOL_REPORT_FRAMES 256
#endif

#endif
