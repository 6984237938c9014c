#include "call_sites.h"

#include <string.h>

#include "../../core/lsda.h"
#include "../fail.h"
#include "source_cfi.h"

enum {
    MAX_CLAUSES = 256,
    MODE_BIT = UNSPOOL_CODE_ALIGN_BITS == 1
};

struct image {
    const struct elf_file *elf;
    unspool_word cxx_personality, c_personality; /* 0 where it has none */
    bool restores_floats;
};

static unspool_word address_of(const struct elf_file *elf, const char *name)
{
    const struct elf_symbol *symbol = elf_file_symbol(elf, name);
    return symbol ? (unspool_word)symbol->address : 0;
}

static void clear_site(gpointer data)
{
    struct call_site *site = data;
    g_clear_pointer(&site->catches, g_array_unref);
}

static void find_shape(const struct image *image, struct code_map *map, uint32_t number,
                       struct unspool_shape *shape)
{
    const struct whole_rule *whole = g_ptr_array_index(map->rules, number);
    if (whole->stop != UNSPOOL_OK || whole->place[UNSPOOL_PC] == UNSPOOL_UNDEFINED)
        return;
    UNSPOOL_RULE(rule, UNSPOOL_RESTORED_COLUMNS);
    rule->interrupts = whole->interrupts;
    rule->cfa = whole->cfa;
    memcpy(rule->place, whole->place, sizeof whole->place);
    unspool_keep_reloaded(rule);
    /* A soft-float build of the library has no room for them, and no code that could use them. */
    for (unsigned column = UNSPOOL_COLUMNS; column < UNSPOOL_RESTORED_COLUMNS; column++)
        rule->place[column] = image->restores_floats ? rule->place[column] : UNSPOOL_SAME;
    /* With its return address in a register, it is no call after all. */
    if (!unspool_shape_from_rule(rule, shape) && (rule->place[UNSPOOL_PC] & UNSPOOL_PLACE_LOAD))
        map->keeps_every_column = true;
}

/* NULL for a list that only the personality routine can deal with. */
static GArray *list_catches(struct unspool_call_site *found)
{
    g_autoptr(GArray) catches = g_array_new(FALSE, FALSE, sizeof(struct unspool_catch));
    struct unspool_catch end = {0, 0};
    for (unsigned count = 0; found->action != 0; count++) {
        struct unspool_clause clause = unspool_next_clause(found);
        struct unspool_catch next = {clause.type, clause.selector};
        if (clause.selector < 0 || count == MAX_CLAUSES)
            return NULL;
        if (clause.selector == 0)
            end.type = true;
        else
            g_array_append_val(catches, next);
    }
    g_array_append_val(catches, end);
    return g_steal_pointer(&catches);
}

static void find_landing(const struct image *image, const struct unspool_procedure *procedure,
                         unspool_word mode, struct call_site *site)
{
    unspool_word personality = unspool_arch_code_address(procedure->personality);
    bool is_cxx = personality == image->cxx_personality;
    struct unspool_call_site found = {0};
    if (!is_cxx && personality != image->c_personality) {
        site->lands = true;
        return;
    }
    if (procedure->lsda == 0)
        return;
    if (!elf_file_bytes(image->elf, procedure->lsda, 1))
        fail("%s lacks the exception table of the function at 0x%" G_GINT64_MODIFIER
             "x; keep .gcc_except_table and .ARM.extab in the linker script",
             image->elf->path, (uint64_t)procedure->start);

    bool is_listed = unspool_find_call_site(procedure, site->return_address - 1, &found);
    site->lands = is_listed ? found.pad != 0 : is_cxx;
    if (found.pad != 0 && is_cxx && found.action != 0 && !(site->catches = list_catches(&found)))
        return;
    site->pad = found.pad ? found.pad | mode : 0;
}

/* DW_CFA_GNU_args_size, which only a processor that pushes its calls' arguments has. */
static void find_arguments(struct unspool_cfi *cfi, const struct unspool_procedure *procedure,
                           struct call_site *site)
{
    struct unspool_fde fde;
    unspool_word row_end;
    UNSPOOL_RULE(rule, UNSPOOL_RESTORED_COLUMNS);
    if (unspool_cfi_read_fde(cfi, procedure->info, &fde) == UNSPOOL_OK &&
        unspool_cfi_cursor_rule(cfi, &fde, site->return_address - 1, rule, &row_end) == UNSPOOL_OK)
        site->shape.arguments = (uint16_t)cfi->arguments;
}

static GHashTable *function_starts(const struct elf_file *elf)
{
    GHashTable *starts = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < elf->symbols->len; i++) {
        struct elf_symbol *symbol = &g_array_index(elf->symbols, struct elf_symbol, i);
        if (symbol->kind == ELF_FUNCTION)
            g_hash_table_add(starts, &symbol->address);
    }
    return starts;
}

GArray *find_call_sites(struct code_map *map, const struct stretch *stretch,
                        const struct elf_file *elf, const GArray *procedures)
{
    const struct image image = {elf, address_of(elf, "__gxx_personality_v0"),
                                address_of(elf, "__gcc_personality_v0"),
                                elf_file_symbol(elf, "unspool_restores_floats") != NULL};
    g_autoptr(GHashTable) starts = function_starts(elf);
    struct unspool_cfi cfi = eh_frame_of(elf);
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(struct call_site));
    g_array_set_clear_func(sites, clear_site);
    const struct unspool_procedure *procedure = (const void *)procedures->data;
    const struct unspool_procedure *end = procedure + procedures->len;

    for (unspool_word offset = GRANULE; offset <= stretch->size; offset += GRANULE) {
        struct call_site site = {.return_address = stretch->start + offset};
        uint64_t address = site.return_address;
        unspool_word mode =
            MODE_BIT && unspool_arch_follows_call(site.return_address | MODE_BIT, stretch->start);
        if (!mode && !unspool_arch_follows_call(site.return_address, stretch->start)) {
            if (g_hash_table_contains(starts, &address))
                g_array_append_val(sites, site);
            continue;
        }
        find_shape(&image, map, stretch->rule_numbers[offset / GRANULE - 1], &site.shape);
        while (procedure != end && procedure->end < site.return_address)
            procedure++;
        if (procedure != end && procedure->start < site.return_address &&
            procedure->personality != 0) {
            find_landing(&image, procedure, mode, &site);
            if (UNSPOOL_CALL_PUSHES && site.lands)
                find_arguments(&cfi, procedure, &site);
        }
        g_array_append_val(sites, site);
    }
    return sites;
}
