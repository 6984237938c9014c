MEMORY
{
    CODE (rx) : ORIGIN = 0x100000, LENGTH = 15M
    RAM (rwx) : ORIGIN = 0x1000000, LENGTH = 16M
}
/* Addressing is physical, and this has bits that no physical address has. */
board_unmapped = 0x7000000000000000;

INCLUDE common/sections.ld

__gp = ADDR(.data) + 0x1ff000;
/* Ski loads each segment where it runs. */
board_data_load = board_data_start;
board_code_start = ORIGIN(CODE);
