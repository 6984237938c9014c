/* Recognises ARM and Thumb calls. */
#include "../../core/memory.h"
#include "../../core/reader.h"

#if UNSPOOL_ARM32
#if UNSPOOL_CORTEX_M
#define IS_ARM(pc) false
#else
#define IS_ARM(pc) ((pc) % 4 == 0)
#endif

enum {
    THUMB_REGISTER_BRANCH_MASK = 0xff87,
    THUMB_BX = 0x4700,
    THUMB_BLX = 0x4780,
    THUMB_STAYS_THUMB = 1 << 12, /* in the second half of a BL; clear in a BLX */
    ARM_REGISTER_BRANCH_MASK = 0x0ffffff0,
    ARM_BX = 0x012fff10,
    ARM_BLX = 0x012fff30,
    ARM_MOV_LR_PC = 0x01a0e00f, /* how code for Armv4T calls through a pointer */
    TAIL_CALL_REACH = 128       /* bytes from a function's start */
};

static bool is_thumb_bl(unspool_word pc, unspool_word floor)
{
    return pc - floor >= 4 && unspool_load16(pc - 4) >> 11 == 0x1e &&
           unspool_load16(pc - 2) >= 0xc000;
}

UNSPOOL_INLINE bool is_arm_blx_label(uint32_t instruction)
{
    return instruction >> 25 == 0x7d;
}

UNSPOOL_INLINE bool is_arm_bl(uint32_t instruction)
{
    return (instruction >> 24 & 15) == 0xb || is_arm_blx_label(instruction);
}

UNSPOOL_INLINE bool follows_arm_call(unspool_word pc, unspool_word floor)
{
    if (pc <= floor)
        return false;
    uint32_t instruction = unspool_load32(pc - 4);
    return is_arm_bl(instruction) || (instruction & ARM_REGISTER_BRANCH_MASK) == ARM_BLX ||
           (pc - floor >= 8 && (unspool_load32(pc - 8) & 0x0fffffff) == ARM_MOV_LR_PC);
}

bool unspool_arch_follows_call(unspool_word pc, unspool_word floor)
{
    if (!(pc & 1))
        return IS_ARM(pc) && follows_arm_call(pc, floor);
    pc--;
    return is_thumb_bl(pc, floor) ||
           (pc > floor && (unspool_load16(pc - 2) & THUMB_REGISTER_BRANCH_MASK) == THUMB_BLX);
}

/* Whether the instruction that ends at `next`, an address with its mode bit, is a BX or a BLX on a
 * register that holds the frame's pc. */
static bool branches_to_pc(const struct unspool_frame *frame, unspool_word next)
{
    unsigned source;
    if (IS_ARM(next)) {
        uint32_t instruction = unspool_load32(next - 4);
        if (((instruction | (ARM_BX ^ ARM_BLX)) & ARM_REGISTER_BRANCH_MASK) != ARM_BLX)
            return false;
        source = instruction % 16;
    } else {
        unsigned instruction = unspool_load16(next - 3);
        if (((instruction | (THUMB_BX ^ THUMB_BLX)) & THUMB_REGISTER_BRANCH_MASK) != THUMB_BLX)
            return false;
        source = instruction >> 3 & 15;
    }
    unspool_word target;
    return source < UNSPOOL_ARM_SP &&
           unspool_frame_get(frame, unspool_arch_column(source), &target) == UNSPOOL_OK &&
           (target ^ frame->reg[UNSPOOL_PC]) <= 1;
}

/* `bx lr`, or a pop of pc in any of its forms: the function may end here. */
static bool follows_return(unspool_word next)
{
    if (IS_ARM(next)) {
        uint32_t word = unspool_load32(next - 4);
        return word == 0xe12fff1e || word >> 15 == 0xe8bd8000 >> 15 || word == 0xe49df004;
    }
    unsigned instruction = unspool_load16(next - 3);
    return instruction == (THUMB_BX | UNSPOOL_ARM_LR << 3) || instruction >> 8 == 0xbd ||
           instruction == 0xe8bd || instruction == 0xf85d;
}

/* Where the call before `next` went, with the mode bit; 0 for a call through a register. */
static unspool_word call_target(unspool_word next)
{
    if (IS_ARM(next)) {
        uint32_t call = unspool_load32(next - 4);
        unspool_word target = next + 4 + (uint32_t)((int32_t)(call << 8) >> 6);
        if (is_arm_blx_label(call))
            return target + (call >> 23 & 2) + 1;
        return is_arm_bl(call) ? target : 0;
    }
    uint32_t second = unspool_load16(next - 3);
    if (second < 0xc000)
        return 0;
    uint32_t first = unspool_load16(next - 5);
    uint32_t offset = (uint32_t)((int32_t)(first << 21) >> 9) | (second & 0x7ff) << 1;
    next += offset ^ (~second >> 13 & 1) << 23 ^ (~second >> 11 & 1) << 22;
    return IS_ARM(0) && !(second & THUMB_STAYS_THUMB) ? next - next % 4 : next;
}

/* A `pop {pc}` of a damaged slot also lands outside the code, with a stale lr. So the branch has to
 * be found: the call itself, or a tail call early in the function that was called. */
bool unspool_arch_was_called(const struct unspool_frame *frame, unspool_word return_address,
                             const struct unspool_reader *reader)
{
    unspool_word callee = call_target(return_address);
    if (callee == 0)
        return branches_to_pc(frame, return_address);
    unsigned stride = IS_ARM(callee) ? 4 : 2;
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    for (unspool_word next = callee + stride; next - callee <= TAIL_CALL_REACH; next += stride) {
        if (reader->find(next, false, rule) != UNSPOOL_OK || follows_return(next))
            break;
        if (branches_to_pc(frame, next))
            return true;
    }
    return false;
}
#endif
