#include "sources.h"

#include <string.h>

#include "../fail.h"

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

static bool is_library_function(const char *name)
{
    return g_str_has_prefix(name, "unspool_") || name[0] == '_' || strcmp(name, "backtrace") == 0;
}

static void count_functions(const struct code_map *map, const struct elf_file *elf,
                            struct pack_summary *summary)
{
    bool firmware_is_described = false;
    uint64_t previous = UINT64_MAX;
    for (guint i = 0; i < elf->symbols->len; i++) {
        const struct elf_symbol *symbol = symbol_at(elf, i);
        const uint32_t *number = code_map_numbers(map, (unspool_word)symbol->address, GRANULE);
        if (symbol->kind != ELF_FUNCTION || !number || symbol->address == previous)
            continue;
        previous = symbol->address;
        summary->functions++;
        summary->undescribed_functions += *number == RULE_UNDESCRIBED;
        firmware_is_described |= *number != RULE_UNDESCRIBED && !is_library_function(symbol->name);
    }
    /* The prebuilt libraries have their own information, so main() is the better witness. */
    const struct elf_symbol *main_function = elf_file_symbol(elf, "main");
    const uint32_t *number =
        main_function ? code_map_numbers(map, (unspool_word)main_function->address, GRANULE) : NULL;
    if (number ? *number == RULE_UNDESCRIBED : !firmware_is_described)
        fail("%s has no debug or unwind information; compile with -g, and pack before stripping",
             elf->path);
}

struct functions *describe_from_all(struct code_map *map, const struct elf_file *elf)
{
    describe_from_cfi(map, elf);
    mark_entry_point(map, elf);
    struct functions *functions = functions_new(elf, map);
    describe_from_flow(map, functions);
#if UNSPOOL_ARM32
    describe_from_exidx(map, elf);
#endif
#if UNSPOOL_CORTEX_AR
    describe_handlers(map, elf);
#endif
    absorb_padding(map, elf);
    return functions;
}

void describe_code(struct code_map *map, const struct elf_file *elf, struct pack_summary *summary)
{
    functions_free(describe_from_all(map, elf));
    count_functions(map, elf, summary);
}
