/* A kernel's script: loaded low, run in the top 2 GiB. */
ENTRY(board_reset)
base = 0xffffffff80000000;

SECTIONS
{
    . = base + 2M;
    .note.Xen : AT(ADDR(.note.Xen) - base) { KEEP(*(.note.Xen)) }
    .text : { *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .data.rel.ro .data.rel.ro.* .got .got.*) }
    .eh_frame_hdr : { *(.eh_frame_hdr) }
    .eh_frame : { KEEP(*(.eh_frame)) }

    board_ram_start = base + 16M;
    board_ram_end = base + 32M;
    .data board_ram_start : AT(16M) { *(.data .data.* .bss .bss.*) }

    /* QEMU loads the data. */
    board_data_load = .; board_data_start = .; board_data_end = .;
    board_bss_start = .; board_bss_end = .;
    board_init_array_start = .; board_init_array_end = .;
    board_unmapped = base + 0x70000000;
}
