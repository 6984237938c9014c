/* Recognises IA-64 calls. A return address is that of the bundle after the call's. */
#include "../../core/arch.h"

#if UNSPOOL_IA64
#include "registers.h"

enum {
    /* For each pair of templates from 0x10 on, a bit for each slot that can hold a call. */
    CALL_SLOTS = 0x04047064, /* MIB, MBB, -, BBB, MMB, -, MFB, - */
    MLX = 0x04,
    LONG_CALL = 0xd
};

#define CALL_OPCODES (UNSPOOL_BIT(1) | UNSPOOL_BIT(5))

bool unspool_arch_follows_call(unspool_word pc, unspool_word floor)
{
    if (pc % UNSPOOL_IA64_BUNDLE != 0 || pc - floor < UNSPOOL_IA64_BUNDLE)
        return false;
    uint64_t low = unspool_load_word(pc - UNSPOOL_IA64_BUNDLE);
    uint64_t high = unspool_load_word(pc - UNSPOOL_WORD);
    if (!(low & 0x10))
        return (low & 0x1e) == MLX && high >> 60 == LONG_CALL;
    uint64_t calls = (CALL_OPCODES >> (low >> 42 & 15) & 1) |
                     (CALL_OPCODES >> (high >> 19 & 15) & 1) << 1 |
                     (CALL_OPCODES >> (high >> 60) & 1) << 2;
    return calls & (unspool_word)CALL_SLOTS >> (low & 0xe) * 2;
}

/* A return to a damaged address leaves that address in b0, which then follows no call. So b0 is
 * the frame's own if the branch went through any other register. */
bool unspool_arch_was_called(const struct unspool_frame *frame, unspool_word return_address,
                             const struct unspool_reader *reader)
{
    (void)return_address, (void)reader;
    for (unsigned number = 1; number < 8; number++) {
        unspool_word target;
        if (unspool_ia64_read_br(frame, number, &target) == UNSPOOL_OK &&
            target - target % UNSPOOL_IA64_BUNDLE == frame->reg[UNSPOOL_PC])
            return true;
    }
    return false;
}
#endif
