MEMORY
{
    CODE (rx) : ORIGIN = 0x10000000, LENGTH = 4M
    RAM (rwx) : ORIGIN = 0x38000000, LENGTH = 2M
}
board_unmapped = 0x70000000;

INCLUDE common/sections.ld
