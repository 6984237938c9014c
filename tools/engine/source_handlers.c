/* On Cortex-A and Cortex-R, a handler that a compiler wrote has no caller that a rule can reach,
 * whatever its tables or its instructions suggest. */
#include "sources.h"

#if UNSPOOL_CORTEX_AR
void describe_handlers(struct code_map *map, const struct elf_file *elf)
{
    uint32_t lost = code_map_number(map, &(struct whole_rule){.stop = UNSPOOL_LOST_REGISTER});
    for (guint i = 0; i < elf->symbols->len; i++) {
        const struct elf_symbol *symbol = &g_array_index(elf->symbols, struct elf_symbol, i);
        unspool_word start = (unspool_word)symbol->address;
        unspool_word size = (unspool_word)symbol->size;
        uint32_t *numbers =
            symbol->kind == ELF_FUNCTION ? code_map_numbers(map, start, size) : NULL;
        if (!numbers ||
            !unspool_arm_is_handler(start, start + size, start | symbol->is_compressed, true))
            continue;
        for (size_t at = 0; at < size / GRANULE; at++) {
            const struct whole_rule *rule = g_ptr_array_index(map->rules, numbers[at]);
            if (!rule->interrupts && rule->place[UNSPOOL_PC] != UNSPOOL_UNDEFINED)
                numbers[at] = lost;
        }
    }
}
#endif
