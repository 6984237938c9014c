/* Sends every exception, not only interrupts, to the firmware's handler. */
__asm__(".pushsection .text.board_fault, \"ax\"\n"
        ".global board_fault\n"
        "board_fault: j unspool_mips_exception_entry\n"
        ".popsection");
