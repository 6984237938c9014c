/* start.S maps these two regions and nothing around them. */
MEMORY
{
    CODE (rx) : ORIGIN = 2M, LENGTH = 12M
    RAM (rwx) : ORIGIN = 16M, LENGTH = 16M
}
board_unmapped = 0x70000000;

SECTIONS
{
    .note.Xen : { KEEP(*(.note.Xen)) } > CODE
}

INCLUDE common/sections.ld
