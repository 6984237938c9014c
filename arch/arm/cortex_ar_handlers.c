/* Recognises a function with the `interrupt` attribute. Compilers describe one as if it had been
 * called, but the interrupted code's sp and state are in banked registers that it does not save. */
#include "../../core/arch.h"

#if UNSPOOL_CORTEX_AR
#include "../../core/memory.h"

enum {
    ARGUMENTS_AND_LR = 0x400f,
    R4 = 1 << 4,
    R4_AND_R7 = 0x90,
    R11 = 1 << 11,
    R12 = 1 << 12,
    PROLOGUE_INSTRUCTIONS = 4,
    SCAN_INSTRUCTIONS = 4096
};

#define SUB_LR_4 0xe24ee004U

struct code {
    unspool_word at, end; /* bit 0 of `at` says Thumb */
};

/* A Thumb instruction has its first halfword on top, or is below 0x10000. 0 past the end. */
static uint32_t next_instruction(struct code *code)
{
    unspool_word at = unspool_arch_code_address(code->at);
    bool thumb = code->at & 1;
    if (at >= code->end || (!thumb && at % 4 != 0))
        return 0;
    uint32_t first = unspool_load16(at);
    code->at += thumb && first < 0xe800 ? 2 : 4;
    if (!thumb || first < 0xe800)
        return thumb ? first : unspool_load32(at);
    return code->end - at < 4 ? 0 : first << 16 | unspool_load16(at + 2);
}

/* `subs pc, lr, #n` or `movs pc, lr`; in ARM code also a pop of pc with `^`. */
static bool leaves_exception(uint32_t instruction, bool thumb)
{
    if (thumb)
        return instruction >> 8 == 0xf3de8f;
    return instruction >> 8 == 0xe25ef0 || instruction == 0xe1b0f00e ||
           instruction >> 15 == 0xe8fd8000 >> 15;
}

/* `bx lr`, or a pop of pc. */
static bool returns(uint32_t instruction, bool thumb)
{
    if (instruction >> 15 == 0xe8bd8000 >> 15)
        return true;
    if (thumb)
        return instruction == 0x4770 || instruction >> 8 == 0xbd || instruction == 0xf85dfb04;
    return instruction == 0xe12fff1e || instruction == 0xe49df004;
}

static bool next_return_leaves_exception(struct code code)
{
    for (unsigned left = SCAN_INSTRUCTIONS; left != 0 && code.at < code.end; left--) {
        uint32_t instruction = next_instruction(&code);
        if (returns(instruction, code.at & 1))
            break;
        if (leaves_exception(instruction, code.at & 1))
            return true;
    }
    return false;
}

/* The registers that a `push` stores; 0 for any other instruction. */
static unsigned pushed(uint32_t instruction, bool thumb)
{
    if (thumb && instruction >> 8 == 0xb5)
        return instruction % 0x100 | 1 << UNSPOOL_ARM_LR;
    return instruction >> 16 == 0xe92d ? instruction % 0x10000 : 0;
}

/* Only in a handler does clang align the stack to 8, with `bfc`; in Thumb code by way of r4. */
static bool realigns_stack(struct code code)
{
    for (unsigned left = PROLOGUE_INSTRUCTIONS; left != 0; left--) {
        uint32_t instruction = next_instruction(&code);
        if (code.at & 1 ? instruction == 0xf36f0402 && next_instruction(&code) == 0x46a5
                        : instruction == 0xe7c2d01f)
            return true;
    }
    return false;
}

static bool names_sp(uint32_t instruction, bool thumb)
{
    if (thumb && instruction < 0x10000)
        return instruction >> 12 == 9 || instruction >> 11 == 0x15 ||
               (instruction & 0xfd78) == 0x4468;
    if (thumb ? (instruction & 0xf8008000) == 0xf0008000 : (instruction >> 25 & 7) == 5)
        return false; /* a branch, whose offset is no register */
    return (instruction >> 16 & 15) == UNSPOOL_ARM_SP || (instruction & 0xffff0fff) == 0xe1a0000d;
}

static bool lowers_sp(uint32_t instruction, bool thumb)
{
    if (!thumb)
        return instruction >> 12 == 0xe24dd;
    return instruction >> 7 == 0xb080 >> 7 || (instruction & 0xf8ff8f00) == 0xf0ad0d00;
}

/* At -Os, GCC also pushes r0-r3 in place of `sub sp`. Then the function goes on to use that room.
 */
static bool ends_without_using_pushed_room(struct code code)
{
    for (unsigned left = SCAN_INSTRUCTIONS; left != 0 && code.at < code.end; left--) {
        uint32_t instruction = next_instruction(&code);
        if (lowers_sp(instruction, code.at & 1) || leaves_exception(instruction, code.at & 1))
            return true;
        if (returns(instruction, code.at & 1) || names_sp(instruction, code.at & 1))
            return false;
    }
    return code.at >= code.end;
}

bool unspool_arm_is_handler(unspool_word start, unspool_word end, unspool_word pc, bool interrupted)
{
    bool thumb = pc & 1;
    struct code code = {start | thumb, end};
    uint32_t first = next_instruction(&code);
    unsigned saved = pushed(first, thumb);
    unsigned for_realigning = thumb ? R4_AND_R7 : R11;
    if ((!thumb && first == SUB_LR_4) ||
        ((saved & for_realigning) == for_realigning && realigns_stack(code)))
        return true;
    /* A handler that calls anything saves what calls may change; in FIQ mode, r12 is banked. Other
     * functions push r0-r3 only to make room, and then r4 as well. */
    if ((saved & ARGUMENTS_AND_LR) == ARGUMENTS_AND_LR && saved != ARGUMENTS_AND_LR) {
        if ((saved & R12) || !(saved & R4) || ends_without_using_pushed_room(code))
            return true;
    } else if (!interrupted) {
        return false;
    }
    return next_return_leaves_exception((struct code){pc, end});
}
#endif
