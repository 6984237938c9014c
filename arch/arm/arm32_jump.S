/* unspool_jump_to_cursor(r0, r1, cursor). sp moves last, as an interrupt may overwrite the cursor
 * from then on. */
#include "../select.h"

#if UNSPOOL_ARM32
#include "arm32_cursor.h"

.macro LOAD_HIGH register, column
    ldr r3, [r2, #REG(\column)]
    mov \register, r3
.endm

FUNCTION unspool_jump_to_cursor
#if UNSPOOL_FLOATS
    .global unspool_restores_floats /* for `unspool pack` */
unspool_restores_floats:
    add r3, r2, #FLOATS_AT
    vldm r3, {d8-d15}
#endif
#if __ARM_ARCH_ISA_THUMB == 2
    ldrd r7, r11, [r2, #REG(3)]
    add r3, r2, #REG(5)
    ldm r3, {r4-r6, r8-r10}
    ldrd lr, r3, [r2, #REG(0)]
#else
    LOAD_HIGH r11, 4
    LOAD_HIGH r8, 8
    LOAD_HIGH r9, 9
    LOAD_HIGH r10, 10
    ldr r7, [r2, #REG(3)]
    ldr r4, [r2, #REG(5)]
    ldr r5, [r2, #REG(6)]
    ldr r6, [r2, #REG(7)]
    LOAD_HIGH lr, 0
    ldr r3, [r2, #REG(1)]
#endif
    mov sp, r3
    bx lr
END unspool_jump_to_cursor
#endif
