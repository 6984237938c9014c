/* From the 32-bit entry of the PVH boot protocol to long mode. */
#include "../../../arch/x86_64/asm.h"
#include "pc.h"

#define PHYSICAL(address) ((address) - BOARD_VIRTUAL_BASE)
#define XEN_ELFNOTE_PHYS32_ENTRY 18
#define CR0_PAGING_AND_FPU 0x80010033
#define CR4_PAE_AND_SSE 0x620
#define MSR_EFER 0xc0000080
#define EFER_LONG_MODE 0x100
/* Marked accessed and dirty already, so that the processor never writes to the image. */
#define TABLE 0x23
#define LARGE_PAGE 0xe3

    .section .note.Xen, "a", @note
    .balign 4
    .long 4, 8, XEN_ELFNOTE_PHYS32_ENTRY
    .asciz "Xen"
    .quad PHYSICAL(board_reset)

    .section .rodata.board_pages, "a"
    .balign 4096
top_table:
    .quad PHYSICAL(gigabytes) + TABLE
    .org top_table + 8 * 511
    .quad PHYSICAL(gigabytes) + TABLE
gigabytes:
    .quad PHYSICAL(pages) + TABLE
    .org gigabytes + 8 * 510
    .quad PHYSICAL(pages) + TABLE, 0
pages:
    .irp page, 1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13, 14, 15
    .org pages + 8 * \page
    .quad (\page << 21) + LARGE_PAGE
    .endr
    .org pages + 8 * (BOARD_APIC >> 21)
    .quad 0xfee00000 + LARGE_PAGE
    .balign 4096
segments:
    .quad 0, BOARD_CODE_SEGMENT
segments_pointer:
    .word 15
    .long PHYSICAL(segments)

FUNCTION board_reset
    .cfi_undefined %rip
    .code32
    mov $CR4_PAE_AND_SSE, %eax
    mov %eax, %cr4
    mov $PHYSICAL(top_table), %eax
    mov %eax, %cr3
    mov $MSR_EFER, %ecx
    mov $EFER_LONG_MODE, %eax
    xor %edx, %edx
    wrmsr
    mov $CR0_PAGING_AND_FPU, %eax
    mov %eax, %cr0
    lgdt PHYSICAL(segments_pointer)
    ljmp $BOARD_CODE_SELECTOR, $PHYSICAL(1f)
    .code64
1:  mov $2f, %rax
    jmp *%rax
2:  mov %edx, %ss
    mov $board_ram_end, %rsp
    call board_start
END board_reset

FUNCTION board_run_task
    .cfi_undefined %rip
    mov %rsi, %rsp
    push %rdx
    jmp *%rdi
END board_run_task
