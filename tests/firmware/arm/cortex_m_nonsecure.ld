MEMORY
{
    CODE (rx) : ORIGIN = 0x00200000, LENGTH = 2M
    RAM (rwx) : ORIGIN = 0x28200000, LENGTH = 2M
}
board_unmapped = 0x70000000;

INCLUDE common/sections.ld
