/* In the manner of a chip vendor's start-up file: no unwind information, and weak handlers. */
    .syntax unified
    .thumb

    .section .text.Reset_Handler
    .weak Reset_Handler
    .type Reset_Handler, %function
Reset_Handler:
    ldr r0, =_estack
    mov sp, r0
    ldr r0, =_sdata
    ldr r1, =_edata
    ldr r2, =_sidata
    b 2f
1:  ldm r2!, {r3}
    stm r0!, {r3}
2:  cmp r0, r1
    bcc 1b
    ldr r0, =_sbss
    ldr r1, =_ebss
    movs r3, #0
    b 4f
3:  stm r0!, {r3}
4:  cmp r0, r1
    bcc 3b
    bl __libc_init_array
    bl main
5:  b 5b
    .size Reset_Handler, . - Reset_Handler

    .section .text.Default_Handler, "ax", %progbits
    .type Default_Handler, %function
Default_Handler:
    b Default_Handler
    .size Default_Handler, . - Default_Handler

    .section .isr_vector, "a", %progbits
    .word _estack, Reset_Handler
    .irp name, NMI_Handler, HardFault_Handler
    .word \name
    .weak \name
    .thumb_set \name, Default_Handler
    .endr
