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
    REGIMM_LINKS = 0x10,
    POOL32A_EXTENDED = 0x3c,
    HAZARD_BARRIER = 0x1000
};

/* A call in MIPS16 or microMIPS code. No processor has both, and nothing in a pc says which. */
struct compressed_call {
    uint16_t mask, value;
    uint8_t distance; /* in bytes, from its first halfword to the return address */
    uint8_t kind;     /* for microMIPS's POOL32A, the upper byte of the second halfword */
};

static const struct compressed_call compressed_calls[] = {
    {0xf800, 0x1800, 6, 0},    /* MIPS16: jal, jalx */
    {0xf8ff, 0xe840, 4, 0},    /* jalr */
    {0xf8ff, 0xe8c0, 2, 0},    /* jalrc */
    {0xf800, 0xf000, 8, 0},    /* microMIPS: jal, jalx */
    {0xfc00, 0x7400, 6, 0},    /* jals */
    {0xffe0, 0x45c0, 6, 0},    /* jalr16 */
    {0xffe0, 0x45e0, 4, 0},    /* jalrs16 */
    {0xffa0, 0x4020, 8, 0},    /* bltzal, bgezal */
    {0xffa0, 0x4220, 6, 0},    /* bltzals, bgezals */
    {0xffe0, 0x03e0, 8, 0x0f}, /* jalr, jalr.hb */
    {0xffe0, 0x03e0, 6, 0x4f}, /* jalrs, jalrs.hb */
};

static bool follows_compressed_call(unspool_word pc, unspool_word floor)
{
    for (size_t i = 0; i < sizeof compressed_calls / sizeof *compressed_calls; i++) {
        const struct compressed_call *call = &compressed_calls[i];
        unspool_word at = pc - call->distance;
        if (pc - floor < call->distance || (unspool_load16(at) & call->mask) != call->value)
            continue;
        if (call->kind == 0 ||
            (unspool_load16(at + 2) & ~HAZARD_BARRIER) == (call->kind << 8 | POOL32A_EXTENDED))
            return true;
    }
    return false;
}

bool unspool_arch_follows_call(unspool_word pc, unspool_word floor)
{
    if (UNSPOOL_UNLIKELY(pc % 4 != 0))
        return pc % 2 != 0 && follows_compressed_call(pc - 1, floor);
    if (pc - floor < 8)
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
