/* The decoder of core/flow.h for this engine's instruction set. */
#ifndef TOOLS_DECODER_H
#define TOOLS_DECODER_H

#include "../../core/flow.h"

#if UNSPOOL_ARM32
#include "../../arch/arm/arm32_flow.h"
#define decode_instruction unspool_arm32_decode
#else
unspool_decoder decode_instruction;
#endif

/* DWARF's number for floating-point register 0. */
#if UNSPOOL_ARM32
#define DWARF_FLOAT_0 (UNSPOOL_ARM_DWARF_D8 - 8)
#elif UNSPOOL_AARCH64
#define DWARF_FLOAT_0 (UNSPOOL_AARCH64_DWARF_V8 - 8)
#else
#define DWARF_FLOAT_0 32
#endif

/* Whether there is one for the code of a function whose symbol has the mode bit, or has not. */
static inline bool can_decode(bool is_compressed)
{
#if UNSPOOL_ARM32
    return is_compressed || !UNSPOOL_HARDWARE_FRAMES;
#else
    return !is_compressed;
#endif
}

#endif
