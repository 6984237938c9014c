/* unspool_jump_to_cursor(x0, x1, cursor). sp moves last, as an interrupt may overwrite the cursor
 * from then on. */
#include "../select.h"

#if UNSPOOL_AARCH64
#include "aarch64_cursor.h"

FUNCTION unspool_jump_to_cursor
    .global unspool_restores_floats /* for `unspool pack` */
unspool_restores_floats:
    MOVE_PRESERVED ldp, x2
    ldr x29, [x2, #REG(3)]
    ldp x30, x3, [x2, #REG(0)]
    mov sp, x3
    hint #7 /* XPACLRI strips the signature of a return address */
    ret
END unspool_jump_to_cursor
#endif
