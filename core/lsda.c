#include "lsda.h"

UNSPOOL_NOINLINE static unspool_word read_long_leb(unspool_word *at, bool is_signed)
{
    struct unspool_bytes bytes = {*at, UNSPOOL_WORD_MAX - 1};
    unspool_word value = unspool_read_leb(&bytes, is_signed);
    *at = bytes.at;
    return value;
}

/* The copy lets the caller keep `*at` in a register. */
UNSPOOL_INLINE unspool_word read_leb(unspool_word *at, bool is_signed)
{
    unspool_word byte = unspool_load8(*at);
    if (UNSPOOL_LIKELY(byte < 0x80)) {
        ++*at;
        return is_signed ? (byte ^ 0x40) - 0x40 : byte;
    }
    unspool_word copy = *at;
    unspool_word value = read_long_leb(&copy, is_signed);
    *at = copy;
    return value;
}

unspool_word unspool_read_eh_pointer(unspool_word *at, unsigned encoding, unspool_word data_base,
                                     unspool_word function)
{
    unsigned base = encoding & UNSPOOL_PE_BASE_MASK;
    unsigned format = encoding & UNSPOOL_PE_SIZE_MASK;
    bool is_signed = encoding & UNSPOOL_PE_SIGNED;
    unspool_word from = *at + (base == UNSPOOL_PE_ALIGNED ? -*at % UNSPOOL_WORD : 0);
    unspool_word value;
    if (format == UNSPOOL_PE_DATA4) {
        uint32_t bits = (uint32_t)unspool_load_unaligned(from, 4);
        value = is_signed ? (unspool_word)(int32_t)bits : bits;
        *at = from + 4;
    } else if (format == UNSPOOL_PE_WORD) {
        value = (unspool_word)unspool_load_unaligned(from, UNSPOOL_WORD);
        *at = from + UNSPOOL_WORD;
    } else if (format == UNSPOOL_PE_LEB) {
        value = read_long_leb(at, is_signed);
    } else {
        struct unspool_bytes bytes = {from, UNSPOOL_WORD_MAX - 1};
        value = unspool_read_fixed(&bytes, unspool_pointer_size(encoding), is_signed);
        *at = bytes.at;
    }
    if (value == 0)
        return 0;
    value += base == UNSPOOL_PE_PCREL     ? from
             : base == UNSPOOL_PE_DATAREL ? data_base
             : base == UNSPOOL_PE_FUNCREL ? function
                                          : 0;
    if (encoding & UNSPOOL_PE_INDIRECT)
        return (unspool_word)unspool_load_unaligned(value, UNSPOOL_WORD);
    return value;
}

UNSPOOL_INLINE unspool_word read_field(unspool_word *at, unsigned encoding)
{
    if (UNSPOOL_LIKELY(encoding == UNSPOOL_PE_LEB))
        return read_leb(at, false);
    unspool_word copy = *at;
    unspool_word value = unspool_read_eh_pointer(&copy, encoding, 0, 0);
    *at = copy;
    return value;
}

bool unspool_find_call_site(const struct unspool_procedure *procedure, unspool_word address,
                            struct unspool_call_site *site)
{
    unspool_word at = procedure->lsda;
    unspool_word pads = procedure->start;
    unsigned encoding = unspool_load8(at++);
    if (UNSPOOL_UNLIKELY(encoding != UNSPOOL_PE_OMIT)) {
        unspool_word copy = at;
        pads = unspool_read_eh_pointer(&copy, encoding, procedure->data_base, procedure->start);
        at = copy;
    }
    site->type_encoding = unspool_load8(at++);
    site->data_base = procedure->data_base;
    site->types = 0;
    if (site->type_encoding != UNSPOOL_PE_OMIT) {
        unspool_word distance = read_leb(&at, false);
        site->types = at + distance;
    }

    encoding = unspool_load8(at++);
    unspool_word size = read_leb(&at, false);
    unspool_word actions = at + size;
    unspool_word offset = address - procedure->start;
    while (at < actions) {
        unspool_word start = read_field(&at, encoding);
        if (offset < start)
            break;
        unspool_word length = read_field(&at, encoding);
        unspool_word pad = read_field(&at, encoding);
        unspool_word action = read_leb(&at, false);
        if (offset - start < length) {
            site->pad = pad ? pads + pad : 0;
            site->action = action ? actions + action - 1 : 0;
            return true;
        }
    }
    return false;
}

struct unspool_clause unspool_next_clause(struct unspool_call_site *site)
{
    unspool_word at = site->action;
    struct unspool_clause clause = {(unspool_signed)read_leb(&at, true), 0};
    unspool_word link = at;
    unspool_word distance = read_leb(&at, true);
    site->action = distance ? link + distance : 0;
    if (clause.selector > 0) {
#if UNSPOOL_EHABI
        /* R_ARM_TARGET2, whatever encoding the table claims. */
        unsigned encoding = UNSPOOL_PE_PCREL;
        unspool_word size = UNSPOOL_WORD;
#else
        unsigned encoding = site->type_encoding;
        unspool_word size = unspool_pointer_size(encoding);
#endif
        unspool_word entry = site->types - (unspool_word)clause.selector * size;
        clause.type = unspool_read_eh_pointer(&entry, encoding, site->data_base, 0);
    }
    return clause;
}

void unspool_cfi_procedure(const struct unspool_cie *cie, unspool_word data,
                           struct unspool_procedure *procedure)
{
    procedure->personality = procedure->lsda = procedure->data_base = 0;
    if (cie->personality_at != 0) {
        unspool_word at = cie->personality_at + 1;
        procedure->personality =
            unspool_read_eh_pointer(&at, unspool_load8(at - 1), 0, procedure->start);
    }
    if (cie->lsda_encoding != UNSPOOL_PE_OMIT && read_leb(&data, false) != 0)
        procedure->lsda = unspool_read_eh_pointer(&data, cie->lsda_encoding, 0, procedure->start);
}
