/* The coverage of .IA_64.unwind. Only a function that calls none may go without an entry. */
#include "../../core/arch.h"

#if UNSPOOL_IA64
#include "../../arch/ia64/image.h"
#include "sources.h"

static bool can_unwind(const struct elf_symbol *function)
{
    UNSPOOL_RULE(rule, UNSPOOL_COLUMNS);
    unspool_word start = function->address - function->address % UNSPOOL_IA64_BUNDLE;
    for (unspool_word at = start; at - start < function->size; at += UNSPOOL_IA64_BUNDLE) {
        unspool_word next = at + UNSPOOL_IA64_BUNDLE;
        bool calls = unspool_arch_follows_call(next, at);
        if (unspool_ia64_reader.find(calls ? next : at, !calls, rule) != UNSPOOL_OK)
            return false;
    }
    return true;
}

void measure_coverage(const struct elf_file *elf, struct coverage *result)
{
    unspool_word anchor = unspool_ia64_own_anchor();
    result->format = FORMAT_IA64;
    result->state = unspool_ia64_anchor_word(anchor, UNSPOOL_IA64_TABLE_START) ==
                            unspool_ia64_anchor_word(anchor, UNSPOOL_IA64_TABLE_END)
                        ? TABLE_MISSING
                        : TABLE_READY;
    result->functions = g_array_new(FALSE, FALSE, sizeof(struct function_coverage));
    uint64_t previous = UINT64_MAX;
    for (guint i = 0; i < elf->symbols->len; i++) {
        const struct elf_symbol *symbol = &g_array_index(elf->symbols, struct elf_symbol, i);
        if (symbol->kind != ELF_FUNCTION || symbol->address == previous ||
            !elf_file_bytes(elf, symbol->address, symbol->size))
            continue;
        previous = symbol->address;
        struct function_coverage coverage = {
            .symbol = symbol->name, .address = symbol->address, .size = symbol->size};
        if (!can_unwind(symbol)) {
            coverage.gap = GAP_NOT_IN_TABLE;
            extent_add(&coverage.uncovered, symbol->address, symbol->size);
        }
        g_array_append_val(result->functions, coverage);
    }
}
#endif
