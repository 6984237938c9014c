/* Rules from .debug_frame and .eh_frame, through the device's own decoder. */
#include "source_cfi.h"

#include "../memory.h"
#include "sources.h"

enum {
    DEBUG_FRAME_ADDRESS = 0x1000 /* it has none; any will do while nothing else is mapped */
};

static void describe_function(struct code_map *map, struct unspool_cfi *cfi, unspool_word record)
{
    struct unspool_fde fde;
    UNSPOOL_RULE(rule, UNSPOOL_RESTORED_COLUMNS);
    unspool_cfi_read_fde(cfi, record, &fde);
    unspool_word end = fde.start + fde.size;
    for (unspool_word address = fde.start, next; address < end; address = next) {
        enum unspool_stop stop = unspool_cfi_cursor_rule(cfi, &fde, address, rule, &next);
        if (stop != UNSPOOL_OK)
            return;
        /* MIPS16 locations carry the mode bit. */
        next = MAX(unspool_arch_code_address(MIN(next, end)), address + GRANULE);
        code_map_describe(map, address, next, code_map_number_decoded(map, stop, rule));
    }
}

/* The size of the function that really is at address 0, or 0. */
static unspool_word size_of_function_at_zero(const struct elf_file *elf)
{
    for (guint i = 0; i < elf->symbols->len; i++) {
        const struct elf_symbol *symbol = &g_array_index(elf->symbols, struct elf_symbol, i);
        if (symbol->address == 0 && symbol->kind == ELF_FUNCTION && symbol->size != 0)
            return (unspool_word)symbol->size;
    }
    return 0;
}

unspool_word next_fde(struct unspool_cfi *cfi, unspool_word *next, struct unspool_fde *fde)
{
    while (cfi->end - *next >= 4) {
        unspool_word record = *next;
        struct unspool_bytes contents;
        unspool_word cie;
        if (!unspool_cfi_open_record(cfi, record, &contents, &cie)) {
            if (unspool_load_unaligned(record, 4) != 0)
                break;
            *next += 4; /* the terminator of one input file */
            continue;
        }
        *next = contents.end;
        if (cie != 0 && unspool_cfi_read_fde(cfi, record, fde) == UNSPOOL_OK)
            return record;
    }
    return 0;
}

struct unspool_cfi eh_frame_of(const struct elf_file *elf)
{
    const struct elf_section *section = elf_file_section(elf, ".eh_frame");
    if (!section || !section->bytes || section->address + section->size >= UNSPOOL_WORD_MAX)
        return (struct unspool_cfi){0};
    return (struct unspool_cfi){.start = (unspool_word)section->address,
                                .end = (unspool_word)(section->address + section->size)};
}

static void describe_section(struct code_map *map, const struct elf_file *elf,
                             struct unspool_cfi *cfi)
{
    unspool_word size_at_zero = size_of_function_at_zero(elf);
    unspool_word record_at_zero = 0;
    unsigned claims_on_zero = 0;

    struct unspool_fde fde;
    for (unspool_word next = cfi->start, record; (record = next_fde(cfi, &next, &fde)) != 0;) {
        if (!code_map_numbers(map, fde.start, fde.size))
            continue;
        /* --gc-sections leaves the records of dropped functions at 0. */
        if (fde.start != 0) {
            describe_function(map, cfi, record);
        } else if (fde.size == size_at_zero) {
            record_at_zero = record;
            claims_on_zero++;
        }
    }
    if (claims_on_zero == 1)
        describe_function(map, cfi, record_at_zero);
}

void describe_from_cfi(struct code_map *map, const struct elf_file *elf)
{
    /* This one first: .eh_frame need only be right at calls. */
    size_t size;
    const uint8_t *debug_frame = elf_file_debug_section(elf, ".debug_frame", &size);
    if (debug_frame) {
        struct unspool_cfi cfi = {.start = DEBUG_FRAME_ADDRESS, .is_debug_frame = true};
        cfi.end = cfi.start + (unspool_word)size;
        memory_clear();
        memory_map(cfi.start, debug_frame, size);
        describe_section(map, elf, &cfi);
        memory_load_elf(elf);
    }

    struct unspool_cfi cfi = eh_frame_of(elf);
    describe_section(map, elf, &cfi);
}
