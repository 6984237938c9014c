#include "sources.h"

#if UNSPOOL_ARM32
#include "../../arch/arm/ehabi.h"
#endif

enum {
    LONGEST_PADDING = 64
};

static const struct elf_symbol *symbol_at(const struct elf_file *elf, guint index)
{
    return &g_array_index(elf->symbols, struct elf_symbol, index);
}

/* Nothing runs in the padding between functions, so it needs no row of its own. */
static void absorb_padding(struct code_map *map, const struct elf_file *elf)
{
    uint64_t end = 0;
    for (guint i = 0; i < elf->symbols->len; i++) {
        const struct elf_symbol *symbol = symbol_at(elf, i);
        if (symbol->kind == ELF_OBJECT || symbol->address < end ||
            (symbol->kind == ELF_MAPPING && symbol->name[1] == 'd'))
            continue;
        uint64_t gap = symbol->address - end;
        const uint32_t *before = code_map_numbers(map, (unspool_word)end - GRANULE, GRANULE);
        if (end != 0 && gap <= LONGEST_PADDING && before)
            code_map_describe(map, (unspool_word)end, (unspool_word)symbol->address, *before);
        if (gap > 0 || symbol->size > 0)
            end = symbol->size > 0 ? symbol->address + symbol->size : 0;
    }
}

/* Start-up code in assembly often has no information, but nothing can have called it. */
static void mark_entry_point(struct code_map *map, const struct elf_file *elf)
{
    struct whole_rule outermost = {.place = {[UNSPOOL_PC] = UNSPOOL_UNDEFINED}};
    for (guint i = 0; i < elf->symbols->len; i++) {
        const struct elf_symbol *symbol = symbol_at(elf, i);
        if (symbol->kind == ELF_FUNCTION &&
            symbol->address == unspool_arch_code_address((unspool_word)elf->entry))
            code_map_describe(map, (unspool_word)symbol->address,
                              (unspool_word)(symbol->address + symbol->size),
                              code_map_number(map, &outermost));
    }
}

static void count_functions(const struct code_map *map, const struct elf_file *elf,
                            struct pack_summary *summary)
{
    uint64_t previous = UINT64_MAX;
    for (guint i = 0; i < elf->symbols->len; i++) {
        const struct elf_symbol *symbol = symbol_at(elf, i);
        const uint32_t *number = code_map_numbers(map, (unspool_word)symbol->address, GRANULE);
        if (symbol->kind != ELF_FUNCTION || !number || symbol->address == previous)
            continue;
        previous = symbol->address;
        summary->functions++;
        summary->undescribed_functions += *number == RULE_UNDESCRIBED;
    }
}

struct functions *describe_from_all(struct code_map *map, const struct elf_file *elf)
{
    describe_from_cfi(map, elf);
    mark_entry_point(map, elf);
#if UNSPOOL_ARM32
    describe_from_exidx(map, elf, true);
#endif
    struct functions *functions = functions_new(elf, map);
    describe_from_flow(map, functions);
#if UNSPOOL_ARM32
    describe_from_exidx(map, elf, false);
#endif
#if UNSPOOL_CORTEX_AR
    describe_handlers(map, elf);
#endif
    absorb_padding(map, elf);
    return functions;
}

/* The libraries bring tables of their own, so main() is the witness for the firmware. */
static bool lacks_information(const struct elf_file *elf)
{
    size_t size;
    const struct elf_symbol *witness = elf_file_symbol(elf, "main");
    if (!witness || elf_file_debug_section(elf, ".debug_frame", &size))
        return false;
#if UNSPOOL_ARM32
    struct unspool_exidx_entry entry;
    if (unspool_exidx_search(unspool_own_exidx(), (unspool_word)witness->address + 3, false,
                             &entry) == UNSPOOL_OK)
        return false;
#endif
    struct code_map *map = code_map_new(elf);
    describe_from_cfi(map, elf);
    const uint32_t *number = code_map_numbers(map, (unspool_word)witness->address, GRANULE);
    bool lacks = number && *number == RULE_UNDESCRIBED;
    code_map_free(map);
    return lacks;
}

void describe_code(struct code_map *map, const struct elf_file *elf, struct pack_summary *summary)
{
    summary->lacks_information = lacks_information(elf);
    functions_free(describe_from_all(map, elf));
    count_functions(map, elf, summary);
}
