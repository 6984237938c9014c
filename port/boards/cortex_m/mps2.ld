MEMORY
{
    CODE (rx) : ORIGIN = 0x00000000, LENGTH = 4M
    RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 2M
}
board_unmapped = 0x70000000;

INCLUDE common/sections.ld
