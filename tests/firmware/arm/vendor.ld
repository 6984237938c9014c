/* In the manner of the scripts that chip vendors' tools generate. It knows nothing of unspool. */
ENTRY(Reset_Handler)

MEMORY
{
    FLASH (rx) : ORIGIN = __flash, LENGTH = 1024K
    RAM (xrw) : ORIGIN = __ram, LENGTH = 128K
}

/* A boot loader keeps the last words, so the stack does not start at the end of RAM. */
_estack = ORIGIN(RAM) + LENGTH(RAM) - 64;

SECTIONS
{
    .isr_vector : { KEEP(*(.isr_vector)) } > FLASH
    .text : ALIGN(4) {
        *(.text) *(.text*) *(.glue_7) *(.glue_7t) *(.eh_frame)
        KEEP(*(.init)) KEEP(*(.fini))
        . = ALIGN(4);
    } > FLASH
    .rodata : ALIGN(4) { *(.rodata) *(.rodata*) . = ALIGN(4); } > FLASH
    .ARM.extab : { *(.ARM.extab* .gnu.linkonce.armextab.*) } > FLASH
    .ARM : {
        __exidx_start = .;
        *(.ARM.exidx*)
        __exidx_end = .;
    } > FLASH
    .init_array : {
        PROVIDE_HIDDEN(__init_array_start = .);
        KEEP(*(SORT(.init_array.*))) KEEP(*(.init_array*))
        PROVIDE_HIDDEN(__init_array_end = .);
    } > FLASH
    .fini_array : { KEEP(*(.fini_array*)) } > FLASH

    _sidata = LOADADDR(.data);
    .data : ALIGN(4) { _sdata = .; *(.data) *(.data*) . = ALIGN(4); _edata = .; } > RAM AT > FLASH
    .bss : ALIGN(4) {
        _sbss = .;
        __bss_start__ = .;
        *(.bss) *(.bss*) *(COMMON)
        . = ALIGN(4);
        _ebss = .;
        __bss_end__ = .;
    } > RAM
    PROVIDE(end = .);

    .ARM.attributes 0 : { *(.ARM.attributes) }
}
