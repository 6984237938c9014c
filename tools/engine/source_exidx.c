/* Rules for ARM code that has only .ARM.exidx: its own at calls, and elsewhere what the device
 * would work out for an interrupted frame. */
#include "sources.h"

#if UNSPOOL_ARM32
#include "../../arch/arm/ehabi.h"

static unspool_word instruction_size(unspool_word address, bool is_thumb)
{
    return !is_thumb || unspool_load16(address) >= 0xe800 ? 4 : 2;
}

static void describe_instructions(struct code_map *map, unspool_word start, unspool_word end,
                                  bool is_thumb, bool calls_only)
{
    struct unspool_exidx index = unspool_own_exidx();
    UNSPOOL_RULE(rule, UNSPOOL_RESTORED_COLUMNS);
    for (unspool_word address = start, next; address < end; address = next) {
        const uint32_t *number = code_map_numbers(map, address, GRANULE);
        if (!number)
            return;
        next = address + instruction_size(address, is_thumb);
        if (*number != RULE_UNDESCRIBED)
            continue;
        bool is_call = unspool_arch_follows_call(next | is_thumb, address);
        if (calls_only && !is_call)
            continue;
        rule->columns = is_call ? UNSPOOL_RESTORED_COLUMNS : UNSPOOL_COLUMNS;
        enum unspool_stop stop =
            unspool_exidx_find(index, (is_call ? next : address) | is_thumb, !is_call, rule);
        if (stop == UNSPOOL_OK || stop == UNSPOOL_UNPROVEN)
            code_map_describe(map, address, next, code_map_number_decoded(map, stop, rule));
    }
}

void describe_from_exidx(struct code_map *map, const struct elf_file *elf, bool calls_only)
{
    const struct elf_symbol *open = NULL;
    for (guint i = 0; i <= elf->symbols->len; i++) {
        const struct elf_symbol *symbol =
            i < elf->symbols->len ? &g_array_index(elf->symbols, struct elf_symbol, i) : NULL;
        if (symbol && symbol->kind != ELF_MAPPING)
            continue;
        if (open && open->name[1] != 'd' && open->address % GRANULE == 0)
            describe_instructions(map, (unspool_word)open->address,
                                  symbol ? (unspool_word)symbol->address : UNSPOOL_WORD_MAX,
                                  open->name[1] == 't', calls_only);
        open = symbol;
    }
}
#endif
