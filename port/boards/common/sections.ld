/* The sections of every board. The script that includes this one defines CODE and RAM. */
ENTRY(board_reset)

SECTIONS
{
    .text : {
        KEEP(*(.vectors))
        *(.text .text.*)
    } > CODE
    .rodata : { *(.rodata .rodata.* .data.rel.ro .data.rel.ro.*) } > CODE
    .MIPS.abiflags : { *(.MIPS.abiflags) } > CODE
    .reginfo : { *(.reginfo) } > CODE
    .MIPS.options : { *(.MIPS.options) } > CODE
    .init_array : ALIGN(8) {
        board_init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(.init_array .ctors))
        board_init_array_end = .;
    } > CODE
    .gcc_except_table : { *(.gcc_except_table .gcc_except_table.*) } > CODE
    .opd : { *(.opd) } > CODE
    .IA_64.unwind_info : {
        PROVIDE(__ia64_unwind_info_start = .);
        *(.IA_64.unwind_info* .gnu.linkonce.ia64unwi.*)
        PROVIDE(__ia64_unwind_info_end = .);
    } > CODE
    .IA_64.unwind : {
        PROVIDE(__ia64_unwind_start = .);
        *(.IA_64.unwind* .gnu.linkonce.ia64unw.*)
        PROVIDE(__ia64_unwind_end = .);
    } > CODE
    .ARM.extab : { *(.ARM.extab*) } > CODE
    .ARM.exidx : {
        __exidx_start = .;
        *(.ARM.exidx*)
        __exidx_end = .;
    } > CODE
    .eh_frame_hdr : {
        *(.eh_frame_hdr)
    } > CODE
    PROVIDE(__eh_frame_hdr_start = SIZEOF(.eh_frame_hdr) > 0 ? ADDR(.eh_frame_hdr) : 0);
    .eh_frame : {
        PROVIDE(__eh_frame_start = .);
        KEEP(*(.eh_frame))
    } > CODE

    .ram_code : ALIGN(16) {
        board_data_start = .;
        *(.ram_code)
        . = ALIGN(16);
    } > RAM AT > CODE
    board_data_load = LOADADDR(.ram_code);
    .data : ALIGN(16) {
        *(.data .data.* .sdata .sdata.*)
        . = ALIGN(16);
        HIDDEN(_gp = . + 0x7ff0);
        *(.got .got.*)
        . = ALIGN(16);
    } > RAM AT > CODE
    .tdata : ALIGN(16) {
        PROVIDE(__tls_base = .);
        *(.tdata .tdata.*)
        . = ALIGN(16);
        board_data_end = .;
    } > RAM AT > CODE
    .tbss (NOLOAD) : ALIGN(16) { *(.tbss .tbss.*) } > RAM
    .bss (NOLOAD) : ALIGN(16) {
        board_bss_start = .;
        . += SIZEOF(.tbss);
        *(.bss .bss.* .sbss .sbss.* .scommon COMMON)
        . = ALIGN(16);
        board_bss_end = .;
    } > RAM
    .noinit (NOLOAD) : ALIGN(16) { *(.noinit .noinit.*) } > RAM

    board_ram_start = ORIGIN(RAM);
    board_ram_end = ORIGIN(RAM) + LENGTH(RAM);
    board_heap_start = ALIGN(16);
    board_heap_end = board_ram_end - 256K;
    PROVIDE(__heap_start = board_heap_start);
    PROVIDE(__heap_end = board_heap_end);
    PROVIDE(__arm32_tls_tcb_offset = MAX(8, ALIGNOF(.tdata)));
    PROVIDE(__arm64_tls_tcb_offset = MAX(16, ALIGNOF(.tdata)));

    /DISCARD/ : { *(.note.gnu.property) }
}
