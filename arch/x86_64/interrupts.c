/* Handlers with __attribute__((interrupt)). Compilers describe them as if they had been called, so
 * the step out of one leaves pc at the interrupted rip, and sp inside what the processor pushed:
 *
 *     [error code]  rip  cs  rflags  rsp  ss
 *                        ^ sp
 *
 * Old interrupts leave the same pattern in unused stack, so it proves nothing where pc follows a
 * call. Then the IDT tells whether the callee is a handler. */
#include "../../core/walk.h"

#if UNSPOOL_X86_64
enum {
    RIP = -8,
    CS = 0,
    RFLAGS = 8,
    RSP = 16,
    SS = 24,
    GATE_SIZE = 16,
    GATE_PRESENT = 0x80,
    REX_W = 0x48,
    IRET = 0xcf
};

/* The processor aligns rsp to 16 first, so cs lies on such a boundary. */
static bool looks_pushed(unspool_word at)
{
    if (at % 16 != 0 || !unspool_stack_holds(at + (unspool_word)RIP, SS - RIP + UNSPOOL_WORD))
        return false;
    unspool_word cs = unspool_load_word(at + CS);
    bool from_user_mode = cs % 4 == 3 && cs > 8;
    return (cs == unspool_x86_64_cs() || from_user_mode) &&
           (cs | unspool_load_word(at + SS)) <= UINT16_MAX &&
           unspool_x86_64_is_rflags(unspool_load_word(at + RFLAGS));
}

/* clang's CFI omits the error code and a push that pads it; `unspool pack` restores the push. */
static unspool_word past_error_code(unspool_word sp)
{
    return sp - sp % 16 + 16;
}

bool unspool_arch_may_hide_interrupt(unspool_word sp)
{
    return looks_pushed(sp) || looks_pushed(past_error_code(sp));
}

struct __attribute__((packed)) idt {
    uint16_t limit;
    uint64_t base;
};

static struct idt find_idt(void)
{
    struct idt idt = {0, 0};
#ifdef UNSPOOL_SNAPSHOT
    idt.limit = (uint16_t)unspool_snapshot.special[UNSPOOL_X86_64_IDT_LIMIT];
    idt.base = unspool_snapshot.special[UNSPOOL_X86_64_IDT_BASE];
#else
    if (unspool_x86_64_cs() % 4 == 0) /* outside ring 0 the instruction may fault */
        __asm__ volatile("sidt %0" : "=m"(idt));
#endif
    return idt;
}

/* The highest entry of a gate that is not above `address`, or 0. */
static unspool_word gate_before(unspool_word address)
{
    unspool_word best = 0;
    struct idt idt = find_idt();
    unspool_word size = idt.limit < unspool_ram_left(idt.base) ? idt.limit + 1U : 0;
    unspool_word gate = idt.base;
    for (; size >= GATE_SIZE; size -= GATE_SIZE, gate += GATE_SIZE) {
        unspool_word entry = unspool_load_unaligned(gate, 2) | unspool_load_unaligned(gate + 6, 8)
                                                                   << 16;
        if (unspool_load8(gate + 5) & GATE_PRESENT && entry <= address && entry > best)
            best = entry;
    }
    return best;
}

/* The bytes of iretq, and of the no-ops that align what follows it. Every prologue has others. */
static bool is_exit_or_padding(unsigned byte)
{
    static const uint8_t bytes[] = {REX_W, IRET, 0x90, 0x66, 0x2e, 0x0f,
                                    0x1f,  0x00, 0x40, 0x44, 0x80, 0x84};
    for (size_t i = 0; i < sizeof bytes; i++) {
        if (bytes[i] == byte)
            return true;
    }
    return false;
}

/* A packed table has no function boundaries. But once a handler has pushed something, its stack is
 * empty again only at an iretq, so any other code with an empty stack is the next function. */
static bool is_in_handler(unspool_finder *find, unspool_word address)
{
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    unspool_word entry = gate_before(address);
    bool under_way = false;
    for (unspool_word at = entry; entry != 0 && find(at, true, rule) == UNSPOOL_OK; at++) {
        bool is_empty = rule->cfa == UNSPOOL_ENTRY_CFA;
        unsigned byte = unspool_load8(at);
        if (rule->interrupts || rule->place[UNSPOOL_PC] == UNSPOOL_UNDEFINED ||
            (under_way && is_empty && !is_exit_or_padding(byte)))
            return false;
        if (at == address)
            return true;
        under_way |= !is_empty || (byte == IRET && at != entry && unspool_load8(at - 1) == REX_W);
    }
    return false;
}

static bool follows_call(unspool_finder *find, unspool_word pc)
{
    UNSPOOL_RULE(rule, UNSPOOL_SHORT_COLUMNS);
    enum unspool_stop found = find(pc, false, rule);
    return found == UNSPOOL_NO_UNWIND_INFO ||
           (found == UNSPOOL_OK && unspool_arch_follows_call(pc, rule->code_start));
}

void unspool_arch_reveal_interrupt(struct unspool_frame *frame, unspool_word callee,
                                   const struct unspool_reader *reader)
{
    unspool_finder *find = reader->find;
    unspool_word at = frame->reg[UNSPOOL_SP];
    if (frame->interrupted)
        return;
    if (looks_pushed(at)) {
        if (follows_call(find, frame->reg[UNSPOOL_PC]) && !is_in_handler(find, callee))
            return;
    } else if (!looks_pushed(at = past_error_code(at)) || !is_in_handler(find, callee)) {
        return;
    }
    /* Like any step that may lead to a lower stack, this one is counted, so that a walk ends. */
    if (frame->detours == UINT8_MAX)
        return;
    frame->detours++;
    frame->reg[UNSPOOL_PC] = unspool_load_word(at + (unspool_word)RIP);
    frame->reg[UNSPOOL_SP] = unspool_load_word(at + RSP);
    frame->interrupted = true;
}
#endif
