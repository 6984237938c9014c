/* IA-64, little-endian, as core/arch.h asks. A pc is a bundle's address plus a slot number. */
#ifndef UNSPOOL_IA64_H
#define UNSPOOL_IA64_H

/* The columns after pc, sp and b0. */
#define UNSPOOL_IA64_BSP 3       /* the address of the frame's r32 */
#define UNSPOOL_IA64_CFM 4       /* its frame marker, in the layout of ar.pfs */
#define UNSPOOL_IA64_PFS 5       /* like b0, known only in an interrupted frame */
#define UNSPOOL_IA64_CONTEXT 6   /* where an interrupted frame's scratch registers are */
#define UNSPOOL_IA64_OWN_STORE 7 /* the fault entry's backing store, or 0 */
#define UNSPOOL_IA64_STORES 8    /* three columns for each; see register_stack.h */
#define UNSPOOL_IA64_STORE_COUNT 3
#define UNSPOOL_IA64_PR 17
#define UNSPOOL_IA64_UNAT 18
#define UNSPOOL_IA64_LC 19
#define UNSPOOL_IA64_FPSR 20
#define UNSPOOL_IA64_NAT 21 /* bit n is the NaT bit of rn, for r4-r7 */
#define UNSPOOL_IA64_R4 22
#define UNSPOOL_IA64_B1 26
#define UNSPOOL_IA64_F2 31  /* f2-f5 and f16-f31, each as the address of its spilled image */
#define UNSPOOL_IA64_R15 51 /* r15-r18, which carry an exception to its landing pad */
#define UNSPOOL_COLUMNS 55
#define UNSPOOL_SHORT_COLUMNS UNSPOOL_IA64_PR
#define UNSPOOL_PRESERVED 0x7ffffffffff9bULL

#define UNSPOOL_FRAME_POINTERS 1
#define UNSPOOL_CODE_ALIGN_BITS 0
#define UNSPOOL_CALL_PUSHES 0
#define UNSPOOL_HARDWARE_FRAMES 0
#define UNSPOOL_RULES_ARE_RARE 0
#define UNSPOOL_FUNCTION_DESCRIPTORS 1
#define UNSPOOL_NATIVE_FORMAT ia64
#define UNSPOOL_FAULT_STACK_BYTES 6144
#define UNSPOOL_CACHE_BYTES 4096
#define UNSPOOL_CACHE_HASH(address) ((address) >> 4 ^ (address) >> 11)
#define UNSPOOL_ARCH_INLINES "../arch/ia64/ia64_inlines.h"
#define UNSPOOL_ARCH_STEPS "../arch/ia64/take_steps.h"
#define UNSPOOL_CURSOR_HEADER "../arch/ia64/cursor.h"
#define UNSPOOL_CURSOR_ASM "../arch/ia64/cursor_asm.h"
#define UNSPOOL_POOL_NAMES "UNSPOOL_IA64_REGIONS or UNSPOOL_IA64_LABELS"

/* A C++ vtable holds descriptors, and not pointers to them. */
#define UNSPOOL_VIRTUAL(object, index) (*(const unspool_word *)(object) + 16 * (index))

#define UNSPOOL_IA64_OWN_STORE_BYTES 8192
#define UNSPOOL_IA64_PRESERVED_FLOATS 20

/* struct unspool_ia64_context, in words. */
#define UNSPOOL_IA64_AT_BR 32
#define UNSPOOL_IA64_AT_PR 40
#define UNSPOOL_IA64_AT_UNAT 41
#define UNSPOOL_IA64_AT_LC 42
#define UNSPOOL_IA64_AT_FPSR 43
#define UNSPOOL_IA64_AT_NAT 44
#define UNSPOOL_IA64_AT_PFS 45
#define UNSPOOL_IA64_AT_CCV 46
#define UNSPOOL_IA64_AT_RSC 47
#define UNSPOOL_IA64_AT_IIP 48
#define UNSPOOL_IA64_AT_IPSR 49
#define UNSPOOL_IA64_AT_IFS 50
#define UNSPOOL_IA64_AT_BSP 51
#define UNSPOOL_IA64_AT_F2 56
#define UNSPOOL_IA64_CONTEXT_WORDS 116

/* `.unwabi 0, 'u'` says that a struct unspool_ia64_context lies at sp + 16. */
#define UNSPOOL_IA64_UNWABI 0x75

#endif
