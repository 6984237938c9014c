/* IA-64's take_steps(), for core/trace_loop.h. */
#ifndef UNSPOOL_IA64_TAKE_STEPS_H
#define UNSPOOL_IA64_TAKE_STEPS_H

#include "register_stack.h"
#include "step.h"

/* The range of stated RAM that holds `address`; an empty one if there is none. */
UNSPOOL_INLINE unspool_word ram_around(unspool_word address, unspool_word *end)
{
    for (size_t i = 0; (*end = unspool_ram_end(i)) != 0; i++) {
        if (address >= unspool_ram_start(i) && address < *end)
            return unspool_ram_start(i);
    }
    return 0;
}

UNSPOOL_INLINE enum unspool_stop take_steps(struct source *from, unspool_word key,
                                            struct unspool_frame *frame, uintptr_t **out,
                                            const uintptr_t *end)
{
    unspool_word *reg = frame->reg;
    unspool_word task_top = unspool_task_stack_top();
    unspool_word pc = reg[UNSPOOL_PC];
    unspool_word sp = reg[UNSPOOL_SP];
    unspool_word bsp = reg[UNSPOOL_IA64_BSP];
    unspool_word cfm = reg[UNSPOOL_IA64_CFM];
    unspool_word stack_end = sp + unspool_ram_left(sp);
    unspool_word top;
    unspool_word floor = ram_around(bsp, &top);
    if (top > reg[UNSPOOL_IA64_STORES + UNSPOOL_IA64_TOP])
        top = reg[UNSPOOL_IA64_STORES + UNSPOOL_IA64_TOP];
    /* Each caller's locals end where its callee's begin, so only the first can pass the top. */
    if (bsp % UNSPOOL_WORD != 0 || unspool_ia64_after(bsp, unspool_ia64_locals(cfm)) > top)
        floor = bsp + 1;
    enum unspool_stop stop;

    for (;;) {
        unspool_step step;
        stop = AIM_AGAIN;
        if (UNSPOOL_UNLIKELY(!find_step(from, key, pc, &step)))
            break;
        if (UNSPOOL_UNLIKELY(*out == end))
            return UNSPOOL_BUFFER_FULL;
        *(*out)++ = pc;

        stop = UNSPOOL_NEEDS_FULL_WALK;
        unspool_word rp = step >> STEP_RP_SHIFT & 127, pfs = step >> STEP_PFS_SHIFT & 127;
        unspool_word size = step >> STEP_SIZE_SHIFT;
        unspool_word locals = unspool_ia64_locals(cfm);
        unspool_word psp = sp + 16 * size;
        if (UNSPOOL_UNLIKELY(!unspool_step_moves(step))) {
            stop = step < UNSPOOL_STEP_USE_RULE ? unspool_step_stop(step) : stop;
            break;
        }
        /* Each difference is negative if the frame has no such register, has left RAM, has a marker
         * that is none, or has rotated. */
        unspool_word frame_size = unspool_ia64_frame_size(cfm);
        unspool_word doubts = ~((rp - locals) & (pfs - locals)) | (bsp - floor) |
                              (frame_size - locals) | (UNSPOOL_IA64_LARGEST_FRAME - frame_size) |
                              -unspool_ia64_gr_rotation(cfm);
        if (UNSPOOL_UNLIKELY((unspool_signed)doubts < 0))
            break;
        if (UNSPOOL_UNLIKELY(step & UNSPOOL_STEP_SPECIAL)) {
            psp = size < locals ? unspool_load_word(unspool_ia64_after(bsp, size)) : 0;
            if (psp - sp > stack_end - sp || sp >= stack_end || psp % UNSPOOL_WORD != 0)
                break;
        }

        sp = psp;
        unspool_word rp_at = bsp + UNSPOOL_WORD * rp, pfs_at = bsp + UNSPOOL_WORD * pfs;
        if (UNSPOOL_UNLIKELY(unspool_ia64_nat_bit(bsp) + locals > UNSPOOL_IA64_GROUP)) {
            rp_at = unspool_ia64_after(bsp, rp);
            pfs_at = unspool_ia64_after(bsp, pfs);
        }
        pc = unspool_load_word(rp_at);
        cfm = unspool_load_word(pfs_at);
        bsp = unspool_ia64_before(bsp, unspool_ia64_locals(cfm));
        key = key_of(from, pc, false);
        stop = UNSPOOL_COMPLETE;
        if (UNSPOOL_UNLIKELY(sp == task_top) && sp != 0 && !unspool_ia64_has_locals(cfm))
            break;
    }
    reg[UNSPOOL_PC] = pc;
    reg[UNSPOOL_SP] = sp;
    reg[UNSPOOL_IA64_BSP] = bsp;
    reg[UNSPOOL_IA64_CFM] = cfm;
    return stop;
}

#endif
