/* Writes .eh_frame records into the arena. */
#ifndef UNIT_CFI_BUILDER_H
#define UNIT_CFI_BUILDER_H

#include "../../core/cfi.h"
#include "unit.h"

#define RETURN_COLUMN (UNSPOOL_CALL_PUSHES ? UNSPOOL_PC : UNSPOOL_LR)

#if UNSPOOL_BIG_ENDIAN
#define HALF(n) (uint8_t)((n) >> 8), (uint8_t)(n)
#define SMALL4(n) 0, 0, 0, n
#define SMALL8(n) 0, 0, 0, 0, SMALL4(n)
#else
#define HALF(n) (uint8_t)(n), (uint8_t)((n) >> 8)
#define SMALL4(n) n, 0, 0, 0
#define SMALL8(n) SMALL4(n), 0, 0, 0, 0
#endif

static inline void end_record(unspool_word record)
{
    poke(record, here() - record - 4, 4);
}

static inline void emit_pointer(unsigned encoding, unspool_word value, unspool_word data_base)
{
    if ((encoding & 0x70) == 0x50) {
        while (here() % UNSPOOL_WORD != 0)
            emit(0, 1);
    }
    value -= (encoding & 0x70) == 0x10 ? here() : (encoding & 0x70) == 0x30 ? data_base : 0;
    static const uint8_t sizes[] = {UNSPOOL_WORD, 0, 2, 4, 8};
    int64_t wide = encoding & 8 ? (int64_t)(unspool_signed)value : (int64_t)value;
    if ((encoding & 7) == 1)
        emit_leb(wide, encoding & 8);
    else
        emit((uint64_t)wide, sizes[encoding & 7]);
}

/* A CIE with a code alignment of 2 and a data alignment of minus one word, up to its augmentation
 * data; end_cie() finishes it. */
static inline unspool_word begin_cie(unsigned version, const char *augmentation)
{
    unspool_word cie = here();
    emit(0, 8);
    emit(version, 1);
    do
        emit((uint8_t)*augmentation, 1);
    while (*augmentation++);
    if (version == 4)
        emit_bytes(BYTES(UNSPOOL_WORD, 0));
    emit_bytes(BYTES(2, 0x80 - UNSPOOL_WORD, dwarf_number(RETURN_COLUMN)));
    return cie;
}

/* Its program: CFA = sp + 16, and the return address is just below. */
static inline unspool_word end_cie(unspool_word cie)
{
    emit_bytes(BYTES(0x0c, dwarf_number(UNSPOOL_SP), 16, 0x80 | dwarf_number(RETURN_COLUMN), 1));
    end_record(cie);
    return cie;
}

static inline unspool_word emit_cie(unsigned encoding)
{
    unspool_word cie = begin_cie(1, "zR");
    emit_bytes(BYTES(1, (uint8_t)encoding));
    return end_cie(cie);
}

/* An FDE up to its augmentation data. */
static inline unspool_word begin_fde(unspool_word cie, unsigned encoding, unspool_word start,
                                     unspool_word size, unspool_word data_base)
{
    unspool_word fde = here();
    emit(0, 4);
    emit(here() - cie, 4);
    emit_pointer(encoding, start, data_base);
    emit_pointer(encoding & 0x0f, size, 0);
    return fde;
}

#endif
