    .syntax unified
    .thumb
    .cfi_sections .debug_frame

    .section .text.board_run_task, "ax", %progbits
    .global board_run_task
    .type board_run_task, %function
board_run_task:
    .fnstart
    .cantunwind
    .cfi_startproc
    .cfi_undefined lr
    msr psp, r1
    mrs r1, control
    movs r3, #2
    orrs r1, r3
    msr control, r1
    isb
    mov lr, r2
    bx r0
    .cfi_endproc
    .fnend
    .size board_run_task, . - board_run_task
