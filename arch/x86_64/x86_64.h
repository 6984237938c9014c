/* x86_64 under the System V ABI, as core/arch.h asks. */
#ifndef UNSPOOL_X86_64_H
#define UNSPOOL_X86_64_H

/* rip, rsp, a spare, rbp, rbx, r12-r15, then rax, rdx, rcx, rsi, rdi, r8-r11 */
#define UNSPOOL_COLUMNS 18
#define UNSPOOL_PRESERVED 0x1fbU
#define UNSPOOL_FRAME_POINTERS 1
#define UNSPOOL_CODE_ALIGN_BITS 0
#define UNSPOOL_CALL_PUSHES 1
#define UNSPOOL_HARDWARE_FRAMES 0
#define UNSPOOL_HIDDEN_INTERRUPTS 1
#define UNSPOOL_RULES_ARE_RARE 0
#define UNSPOOL_NATIVE_FORMAT eh_frame
#define UNSPOOL_FAULT_STACK_BYTES 4096
#define UNSPOOL_ARCH_INLINES "../arch/x86_64/x86_64_inlines.h"
#define UNSPOOL_CURSOR_ASM "../arch/x86_64/cursor.h"

/* The vector that unspool_fault_entry() reports when a gate leads straight to it. */
#define UNSPOOL_X86_64_UNKNOWN_VECTOR 256

#endif
