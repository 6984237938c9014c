/* For assembly: a first-level table of 1 GiB blocks, whose format AArch32 and AArch64 share. */
/* clang-format off */
#define MAIR_DEVICE_THEN_NORMAL 0xff00
#define BLOCK_ACCESSED 0x401
#define BLOCK_NORMAL (1 << 2)
#define BLOCK_FOR_USER (1 << 6)
#define BLOCK_NEVER_EXECUTE (3 << 53)

.macro MEMORY_MAP ram_flags
    .section .rodata.board_memory_map, "a"
    .balign 64
board_memory_map:
    .quad 0x00000000 | BLOCK_ACCESSED | BLOCK_FOR_USER | BLOCK_NEVER_EXECUTE
    .quad 0x40000000 | BLOCK_ACCESSED | BLOCK_NORMAL | \ram_flags
    .quad 0, 0
.endm
