/* unspool_jump_to_cursor(a0, a1, cursor). sp moves last, as an interrupt may overwrite the cursor
 * from then on. */
#include "../select.h"

#if UNSPOOL_MIPS
#include "cursor.h"

FUNCTION unspool_jump_to_cursor
#if UNSPOOL_FLOATS
    .global unspool_restores_floats /* for `unspool pack` */
unspool_restores_floats:
#endif
    MOVE_PRESERVED LOAD, ldc1, 0, $6
    LOAD $ra, REG(0)($6)
    move $2, $0 /* what unw_getcontext() returns the second time */
    .set noreorder
    jr $ra
    LOAD $sp, REG(1)($6)
    .set reorder
END unspool_jump_to_cursor
#endif
