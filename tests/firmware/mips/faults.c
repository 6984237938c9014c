/* Exceptions in standard MIPS code. NAME_at is where scenario NAME must be reported. */
#include <unspool_mips.h>

#include "scenario_main.h"

FRAME void nothing(void)
{
    STAY();
}

/* In `code`, %0 is a misaligned address and %1 an unmapped one. */
#define FAULTS(name, code)                                                                         \
    FRAME void name(void)                                                                          \
    {                                                                                              \
        nothing();                                                                                 \
        __asm__ volatile(".set push; .set noreorder\n" code "\n.set pop"                           \
                         :                                                                         \
                         : "r"(task_stack + 1), "r"(board_unmapped)                                \
                         : "$2", "$25", "$31", "memory");                                          \
        nothing();                                                                                 \
        STAY();                                                                                    \
    }
#define AT(name) ".global " #name "_at\n" #name "_at: "

FAULTS(misaligned_load, AT(misaligned_load) "lw $2, 0(%0)")
FAULTS(misaligned_store, AT(misaligned_store) "sw $0, 0(%0)")
FAULTS(unmapped_load, AT(unmapped_load) "lw $2, 4(%1)")
FAULTS(unmapped_store, AT(unmapped_store) "sw $0, 8(%1)")
FAULTS(undefined, AT(undefined) ".word 0x3d")
FAULTS(system_call, AT(system_call) "syscall")
FAULTS(breakpoint, AT(breakpoint) "break 1")
FAULTS(overflow, "lui $2, 0x7fff\n" AT(overflow) "add $2, $2, $2")
FAULTS(fpu_off, "mtc0 $0, $12; ehb\n" AT(fpu_off) ".word 0x44020000 # mfc1")

FAULTS(after_taken, "beqz $0, 1f\n" AT(after_taken) "lw $2, 0(%0)\nnop; 1:")
FAULTS(after_untaken, "beqz %0, 1f\n" AT(after_untaken) "lw $2, 0(%0)\nnop; 1:")
FAULTS(after_jal, "jal nothing\n" AT(after_jal) "lw $2, 0(%0)")
FAULTS(after_jalr, "move $25, %1; jalr $25\n" AT(after_jalr) "lw $2, 0(%0)")

/* ---- An exception that the firmware handles ---- */

static bool gives_up;

__attribute__((used)) void unspool_port_mips_exception(struct unspool_mips_context *context)
{
    if (gives_up)
        unspool_mips_fault(context);
    trace_both_ways();
    context->epc += 4;
    context->gpr[2] = 0x600d;
    __asm__ volatile("move $3, $0; mult $0, $0" : : : "$3", "hi", "lo");
}

/* A leaf, so that the trace depends on the ra that the entry saved. */
FRAME uintptr_t resumes(void)
{
    register uintptr_t v0 __asm__("$2");
    __asm__ volatile("li $3, 7; mtlo $3\n" AT(resumes) "syscall\n"
                                                       "addu %0, $3; mflo $3; addu %0, $3"
                     : "=r"(v0)
                     :
                     : "$3", "lo", "memory");
    return v0;
}

FRAME void handled(uintptr_t variant)
{
    gives_up = variant;
    if (resumes() != 0x600d + 14)
        board_exit(2);
}
