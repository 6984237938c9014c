/* Recognises AArch64 calls. */
#include "../../core/frame.h"
#include "../../core/memory.h"

#if UNSPOOL_AARCH64
enum {
    OP_BL = 0x25,
    LAST_TAIL_CALL_REGISTER = 17
};

/* BLR, and its forms that authenticate: BLRAA, BLRAB, BLRAAZ and BLRABZ. */
#define BLR_MASK 0xfefff000U
#define BLR 0xd63f0000U

bool unspool_arch_follows_call(unspool_word pc, unspool_word floor)
{
    pc = unspool_arch_code_address(pc);
    if (pc % 4 != 0 || pc <= floor)
        return false;
    uint32_t instruction = unspool_load32(pc - 4);
    return instruction >> 26 == OP_BL || (instruction & BLR_MASK) == BLR;
}

static bool holds_pc(const struct unspool_frame *frame, unsigned number)
{
    unspool_word value;
    return unspool_frame_get(frame, unspool_arch_column(number), &value) == UNSPOOL_OK &&
           unspool_arch_code_address(value) == unspool_arch_code_address(frame->reg[UNSPOOL_PC]);
}

/* A return to a damaged address leaves that address in x30, which then follows no call. So x30 is
 * the frame's own if the jump went through the call's register, or one that a tail call can use. */
bool unspool_arch_was_called(const struct unspool_frame *frame, unspool_word return_address,
                             const struct unspool_reader *reader)
{
    (void)reader;
    uint32_t call = unspool_load32(unspool_arch_code_address(return_address) - 4);
    bool found = (call & BLR_MASK) == BLR && holds_pc(frame, call >> 5 & 31);
    for (unsigned number = 0; number <= LAST_TAIL_CALL_REGISTER && !found; number++)
        found = holds_pc(frame, number);
    return found;
}
#endif
