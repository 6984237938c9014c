/* The processor's assembler macros for cursors, which cursor.h describes. */
#include "../arch/select.h"

#ifdef UNSPOOL_CURSOR_ASM
#include UNSPOOL_CURSOR_ASM
#endif
