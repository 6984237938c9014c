MEMORY
{
    CODE (rx) : ORIGIN = 0x40200000, LENGTH = 14M
    RAM (rwx) : ORIGIN = 0x41000000, LENGTH = 16M
}
board_unmapped = 0x90000000;

INCLUDE common/sections.ld
