#include "../../../arch/select.h"

#include "../../../arch/arm/arm32_asm.h"
#include "memory_map.h"

#define TTBCR_LONG_DESCRIPTORS 0x80000000
#define SCTLR_MMU 1

MEMORY_MAP BLOCK_FOR_USER

FUNCTION board_init_memory, arm
    ldr r0, =board_vectors
    mcr p15, 0, r0, c12, c0, 0
    mov r0, #MAIR_DEVICE_THEN_NORMAL
    mcr p15, 0, r0, c10, c2, 0
    mov r0, #TTBCR_LONG_DESCRIPTORS
    mcr p15, 0, r0, c2, c0, 2
    ldr r0, =board_memory_map
    mov r1, #0
    mcrr p15, 0, r0, r1, c2
    isb
    mrc p15, 0, r0, c1, c0, 0
    orr r0, r0, #SCTLR_MMU
    mcr p15, 0, r0, c1, c0, 0
    isb
    bx lr
END board_init_memory
