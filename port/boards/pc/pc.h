/* Shared by the board's assembly and C, and by firmware that sets gates of its own. */
#ifndef BOARD_PC_H
#define BOARD_PC_H

/* Memory appears both at 0 and in the top 2 GiB. This says which one the image is linked for. */
#ifndef BOARD_VIRTUAL_BASE
#define BOARD_VIRTUAL_BASE 0
#endif

#define BOARD_CODE_SELECTOR 8
#define BOARD_CODE_SEGMENT 0x00209b0000000000
#define BOARD_APIC 0x3ee00000 /* where the local APIC is mapped */

#ifndef __ASSEMBLER__
#include <stdbool.h>

/* With `own_stack`, the processor moves to the board's one IST stack. */
void board_set_gate(unsigned vector, const void *entry, bool own_stack);
#endif

#endif
