#include "functions.h"

#include <string.h>

static unspool_word end_of_stretch(const struct code_map *map, unspool_word address)
{
    const struct stretch *stretch = code_map_stretch(map, address);
    return stretch->start + stretch->size;
}

static void add(struct functions *functions, struct function function)
{
    struct function *copy = g_memdup2(&function, sizeof function);
    g_ptr_array_add(functions->list, copy);
    g_hash_table_insert(functions->by_start, GSIZE_TO_POINTER(function.start), copy);
}

static void add_symbol(struct functions *functions, const struct code_map *map,
                       const struct elf_symbol *symbol)
{
    unspool_word start = (unspool_word)symbol->address;
    unspool_word limit = end_of_stretch(map, start);
    struct function function = {
        .name = symbol->name,
        .entry = start | symbol->is_compressed,
        .start = start,
        .end = symbol->size != 0 && symbol->size < limit - start
                   ? start + (unspool_word)symbol->size
                   : limit,
        .has_size = symbol->size != 0,
        .is_switch = g_str_has_prefix(symbol->name, "__gnu_thumb1_case"),
        .is_part = strstr(symbol->name, ".cold") != NULL,
    };
    GPtrArray *list = functions->list;
    struct function *last = list->len ? g_ptr_array_index(list, list->len - 1) : NULL;
    if (last && last->start == start) {
        if (!last->has_size)
            *last = function;
        return;
    }
    /* Assembly may have several entries to one body. */
    if (last && last->end > start) {
        if (last->has_size && last->end > function.end)
            function.end = last->end;
        last->end = start;
    }
    add(functions, function);
}

struct functions *functions_new(const struct elf_file *elf, const struct code_map *map)
{
    struct functions *functions = g_new(struct functions, 1);
    functions->list = g_ptr_array_new_with_free_func(g_free);
    functions->by_start = g_hash_table_new(NULL, NULL);
    functions->mappings = g_array_new(FALSE, FALSE, sizeof(const struct elf_symbol *));
    for (guint i = 0; i < elf->symbols->len; i++) {
        const struct elf_symbol *symbol = &g_array_index(elf->symbols, struct elf_symbol, i);
        if (symbol->address > UNSPOOL_WORD_MAX || symbol->address % GRANULE != 0 ||
            !code_map_stretch(map, (unspool_word)symbol->address))
            continue;
        if (symbol->kind == ELF_FUNCTION)
            add_symbol(functions, map, symbol);
        else if (symbol->kind == ELF_MAPPING)
            g_array_append_val(functions->mappings, symbol);
    }
    functions->named = functions->list->len;
    return functions;
}

void functions_free(struct functions *functions)
{
    g_ptr_array_unref(functions->list);
    g_hash_table_unref(functions->by_start);
    g_array_unref(functions->mappings);
    g_free(functions);
}

struct function *functions_starting_at(const struct functions *functions, unspool_word address)
{
    return g_hash_table_lookup(functions->by_start, GSIZE_TO_POINTER(address));
}

/* How many of `count` items, in the order of their addresses, lie at or before `address`. */
static guint count_up_to(const struct functions *functions, guint count, unspool_word address,
                         uint64_t (*address_of)(const struct functions *, guint))
{
    guint low = 0;
    while (low < count) {
        guint middle = low + (count - low) / 2;
        if (address_of(functions, middle) <= address)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static uint64_t function_address(const struct functions *functions, guint index)
{
    return ((struct function *)g_ptr_array_index(functions->list, index))->start;
}

static const struct elf_symbol *mapping(const struct functions *functions, guint index)
{
    return g_array_index(functions->mappings, const struct elf_symbol *, index);
}

static uint64_t mapping_address(const struct functions *functions, guint index)
{
    return mapping(functions, index)->address;
}

void functions_add_callee(struct functions *functions, const struct code_map *map,
                          unspool_word entry)
{
    unspool_word start = unspool_arch_code_address(entry);
    if (functions_starting_at(functions, start) || !code_map_stretch(map, start))
        return;
    guint next = count_up_to(functions, functions->named, start, function_address);
    unspool_word end = end_of_stretch(map, start);
    if (next < functions->named)
        end = MIN(end, (unspool_word)function_address(functions, next));
    add(functions, (struct function){.entry = entry, .start = start, .end = end});
}

unspool_word functions_skip_data(const struct functions *functions, unspool_word address)
{
    guint count = functions->mappings->len;
    guint next = count_up_to(functions, count, address, mapping_address);
    if (next == 0 || mapping(functions, next - 1)->name[1] != 'd')
        return address;
    while (next < count && mapping(functions, next)->name[1] == 'd')
        next++;
    return next < count ? (unspool_word)mapping_address(functions, next) : UNSPOOL_WORD_MAX;
}
