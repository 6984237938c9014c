MEMORY
{
    CODE (rx) : ORIGIN = 0x00200000, LENGTH = 14M
    RAM (rwx) : ORIGIN = 0x01000000, LENGTH = 16M
}
board_unmapped = 0x70000000;

INCLUDE common/sections.ld
