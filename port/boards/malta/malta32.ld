MEMORY
{
    CODE (rx) : ORIGIN = 0x80100000, LENGTH = 15M
    RAM (rwx) : ORIGIN = 0x81000000, LENGTH = 16M
}
board_unmapped = 0x70000000;

INCLUDE common/sections.ld
