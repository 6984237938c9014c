/* Recognises MIPS calls. A return address follows the call's delay slot. */
#include "../../core/frame.h"
#include "../../core/memory.h"

#if UNSPOOL_MIPS
enum {
    OP_SPECIAL = 0x00,
    OP_REGIMM = 0x01,
    OP_JAL = 0x03,
    OP_JALX = 0x1d,
    FUNCTION_JALR = 0x09,
    REGIMM_LINKS = 0x10
};

bool unspool_arch_follows_call(unspool_word pc, unspool_word floor)
{
    if (pc % 4 != 0 || pc - floor < 8)
        return false;
    uint32_t instruction = unspool_load32(pc - 8);
    unsigned opcode = instruction >> 26;
    return opcode == OP_JAL || opcode == OP_JALX ||
           (opcode == OP_SPECIAL && instruction % 64 == FUNCTION_JALR) ||
           (opcode == OP_REGIMM && (instruction >> 16 & 0x1c) == REGIMM_LINKS);
}

/* A return to a damaged address leaves that address in ra, which then follows no call. So ra is
 * the frame's own if the jump went through any other register. */
bool unspool_arch_was_called(const struct unspool_frame *frame, unspool_word return_address,
                             const struct unspool_reader *reader)
{
    (void)return_address, (void)reader;
    for (unsigned column = UNSPOOL_FP; column < frame->columns; column++) {
        if ((frame->known >> column & 1) && frame->reg[column] == frame->reg[UNSPOOL_PC])
            return true;
    }
    return false;
}
#endif
