/* A short cut past regions.c for the frames that compilers make: one prologue that keeps rp and
 * ar.pfs in stacked registers, and a body in which that prologue holds. */
#ifndef UNSPOOL_IA64_USUAL_FRAME_H
#define UNSPOOL_IA64_USUAL_FRAME_H

#include "../../core/bytes.h"
#include "formats.h"
#include "step.h"

enum {
    R2_SAVES_RP_AND_PFS = R2 + 6,            /* with psp, one more */
    FIRST_P3_OF_OTHERS = P3 * 256 + 3 * 128, /* pr, ar.unat and ar.lc */
    P3_OF_OTHERS = 3 * 128
};

/* Skips a record that has no bearing on a step; false for any other. Its next byte is there. */
UNSPOOL_INLINE bool skip_other_save(struct unspool_bytes *bytes, unspool_word code,
                                    unspool_word length)
{
    if (code >= P7_PR_WHEN && code < P8)
        return unspool_load8(bytes->at++) < 128;
    if (code >= P3 && code < P4)
        return code * 256 + unspool_load8(bytes->at++) - FIRST_P3_OF_OTHERS < P3_OF_OTHERS;
    if (code == P4 || code == P5)
        bytes->at += code == P4 ? (length + 3) / 4 : 3;
    return code < P2 || code == P4 || code == P5 || (code >= P6 && code < P7);
}

/* Whether the first prologue holds at `slot`, which counts from its end. */
UNSPOOL_INLINE bool prologue_holds(struct unspool_bytes *bytes, unspool_word code,
                                   unspool_word slot)
{
    for (bool holds = true;;) {
        unspool_word length = code % 32;
        bool is_body = code >= R1_BODY;
        if (code >= R2) {
            if (code != R3_BODY)
                return false;
            length = unspool_read_uleb(bytes);
        }
        unspool_word epilogue = 0; /* the slots from the one that restores sp */
        while ((code = bytes->at < bytes->end ? unspool_load8(bytes->at++) : 0) >= FIRST_RECORD) {
            if (!is_body || code > B2 || (code < B1_COPY && !holds))
                return false;
            if (code == B2)
                epilogue = unspool_read_uleb(bytes) + 1;
            else
                holds = true; /* every label so far is of this state */
        }
        if (slot < length)
            return holds && is_body && epilogue <= length - slot;
        if ((holds && !is_body) || bytes->at >= bytes->end)
            return false;
        holds &= epilogue == 0;
        slot -= length;
    }
}

/* The step at `slot`; or 0. With `alone`, also 0 if the function saves any other register. */
UNSPOOL_INLINE unspool_step usual_step(struct unspool_bytes bytes, unspool_word slot, bool alone)
{
    if (bytes.at >= bytes.end)
        return 0;
    unspool_word header = unspool_load_word(bytes.at);
    unspool_word saves_psp = (uint8_t)header - (unspool_word)R2_SAVES_RP_AND_PFS;
    unspool_word rp = (header >> 8 & (alone ? 255 : 127)) - UNSPOOL_IA64_FIRST_STACKED;
    unspool_word length = (uint8_t)(header >> 16);
    if (UNSPOOL_UNLIKELY(saves_psp > 1 || rp > 128 - UNSPOOL_IA64_FIRST_STACKED - 3 ||
                         length > 127 || slot < length))
        return 0;
    bytes.at += 3;

    unspool_word size = saves_psp ? rp + 2 : 0;
    unspool_word code;
    while ((code = unspool_load8(bytes.at++)) >= FIRST_RECORD) {
        /* A body has to follow, so each record leaves a byte at least. */
        if (UNSPOOL_UNLIKELY(bytes.at + 1 >= bytes.end))
            return 0;
        if (UNSPOOL_LIKELY((code | (P7_RP_WHEN ^ P7_PFS_WHEN)) == P7_PFS_WHEN)) {
            if (UNSPOOL_UNLIKELY(unspool_load8(bytes.at++) > 127))
                return 0;
            continue;
        }
        bool is_usual = code == P7_FIXED_FRAME + saves_psp
                            ? unspool_load8(bytes.at++) < 128
                            : !alone && skip_other_save(&bytes, code, length);
        if (code == P7_FIXED_FRAME)
            size = unspool_read_uleb(&bytes);
        if (!is_usual || bytes.at >= bytes.end)
            return 0;
    }
    if (!prologue_holds(&bytes, code, slot - length) || unspool_bytes_failed(&bytes) ||
        size > UINT16_MAX)
        return 0;
    return (unspool_step)(rp << STEP_RP_SHIFT | (rp + 1) << STEP_PFS_SHIFT |
                          size << STEP_SIZE_SHIFT | (UNSPOOL_STEP_PLAIN + saves_psp));
}

#endif
