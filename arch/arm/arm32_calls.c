/* Recognises ARM and Thumb calls. */
#include "../../core/memory.h"
#include "../../core/reader.h"

#if UNSPOOL_ARM32
enum {
    THUMB_REGISTER_BRANCH_MASK = 0xff87,
    THUMB_BX = 0x4700,
    THUMB_BLX = 0x4780,
    TAIL_CALL_REACH = 128 /* bytes from a function's start */
};

static bool is_thumb_bl(unspool_word pc, unspool_word floor)
{
    return pc - floor >= 4 && unspool_load16(pc - 4) >> 11 == 0x1e &&
           unspool_load16(pc - 2) >= 0xc000;
}

bool unspool_arch_follows_call(unspool_word pc, unspool_word floor)
{
    if (!(pc & 1))
        return false;
    pc--;
    return is_thumb_bl(pc, floor) ||
           (pc > floor && (unspool_load16(pc - 2) & THUMB_REGISTER_BRANCH_MASK) == THUMB_BLX);
}

/* Whether the halfword at `address` is `opcode` on a register that holds the frame's pc. */
static bool branches_to_pc(const struct unspool_frame *frame, unspool_word address, unsigned opcode)
{
    unsigned instruction = unspool_load16(address);
    unsigned source = instruction >> 3 & 15;
    unspool_word target;
    return (instruction & THUMB_REGISTER_BRANCH_MASK) == opcode && source < UNSPOOL_ARM_SP &&
           unspool_frame_get(frame, unspool_arch_column(source), &target) == UNSPOOL_OK &&
           (target ^ frame->reg[UNSPOOL_PC]) <= 1;
}

/* `bx lr`, or a pop of pc in any of its forms: the function may end here. */
static bool is_return(unsigned instruction)
{
    return instruction == (THUMB_BX | UNSPOOL_ARM_LR << 3) || instruction >> 8 == 0xbd ||
           instruction == 0xe8bd || instruction == 0xf85d;
}

static unspool_word thumb_bl_target(unspool_word next)
{
    uint32_t first = unspool_load16(next - 4);
    uint32_t second = unspool_load16(next - 2);
    uint32_t offset = (uint32_t)((int32_t)(first << 21) >> 9) | (second & 0x7ff) << 1;
    return next + (offset ^ (~second >> 13 & 1) << 23 ^ (~second >> 11 & 1) << 22);
}

/* A `pop {pc}` of a damaged slot also lands outside the code, with a stale lr. So the branch has to
 * be found: the call itself, or a tail call early in the function that was called. */
bool unspool_arch_was_called(const struct unspool_frame *frame, unspool_word return_address,
                             const struct unspool_reader *reader)
{
    unspool_word next = unspool_arch_code_address(return_address);
    if (unspool_load16(next - 2) < 0xc000)
        return branches_to_pc(frame, next - 2, THUMB_BLX);
    unspool_word callee = thumb_bl_target(next);
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    for (unspool_word at = callee; at - callee < TAIL_CALL_REACH; at += 2) {
        if (reader->find(at + 3, false, rule) != UNSPOOL_OK || is_return(unspool_load16(at)))
            break;
        if (branches_to_pc(frame, at, THUMB_BX))
            return true;
    }
    return false;
}
#endif
