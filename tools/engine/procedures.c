#include "procedures.h"

#include "../../core/lsda.h"
#include "source_cfi.h"

#if UNSPOOL_EHABI
#include "../../arch/arm/ehabi.h"

static void add_from_table(GArray *procedures, const struct code_map *map,
                           const struct elf_file *elf)
{
    (void)elf;
    struct unspool_exidx index = unspool_own_exidx();
    for (unspool_word at = index.start; index.end - at >= UNSPOOL_EXIDX_ENTRY_SIZE;
         at += UNSPOOL_EXIDX_ENTRY_SIZE) {
        struct unspool_procedure procedure;
        struct unspool_exidx_entry entry;
        unspool_ehabi_procedure(at, &procedure);
        if (procedure.personality == 0 ||
            unspool_exidx_search(index, unspool_prel31(at), true, &entry) != UNSPOOL_OK ||
            entry.address != at || !code_map_numbers(map, entry.code_start, GRANULE))
            continue;
        procedure.start = entry.code_start;
        procedure.end = entry.code_end;
        g_array_append_val(procedures, procedure);
    }
}
#else
static void add_from_table(GArray *procedures, const struct code_map *map,
                           const struct elf_file *elf)
{
    struct unspool_cfi cfi = eh_frame_of(elf);
    struct unspool_fde fde;
    for (unspool_word next = cfi.start, record; (record = next_fde(&cfi, &next, &fde)) != 0;) {
        struct unspool_procedure procedure = {
            .start = fde.start, .end = fde.start + fde.size, .info = record};
        if (cfi.cie.personality_at == 0 || fde.size == 0 ||
            !code_map_numbers(map, fde.start, fde.size))
            continue;
        unspool_cfi_procedure(&cfi.cie, fde.data, &procedure);
        g_array_append_val(procedures, procedure);
    }
}
#endif

/* At one address, the table's comes before the symbol's. */
static gint by_address(gconstpointer left, gconstpointer right)
{
    const struct unspool_procedure *a = left;
    const struct unspool_procedure *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (b->personality != 0) - (a->personality != 0);
}

GArray *find_procedures(const struct code_map *map, const struct elf_file *elf, bool all)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct unspool_procedure));
    add_from_table(found, map, elf);
    for (guint i = 0; i < elf->symbols->len; i++) {
        const struct elf_symbol *symbol = &g_array_index(elf->symbols, struct elf_symbol, i);
        struct unspool_procedure procedure = {.start = (unspool_word)symbol->address,
                                              .end =
                                                  (unspool_word)(symbol->address + symbol->size)};
        if (symbol->kind == ELF_FUNCTION && symbol->size != 0 &&
            code_map_numbers(map, procedure.start, GRANULE))
            g_array_append_val(found, procedure);
    }
    g_array_sort(found, by_address);

    GArray *procedures = g_array_new(FALSE, FALSE, sizeof(struct unspool_procedure));
    for (guint i = 0; i < found->len; i++) {
        const struct unspool_procedure *next = &g_array_index(found, struct unspool_procedure, i);
        struct unspool_procedure *last =
            procedures->len
                ? &g_array_index(procedures, struct unspool_procedure, procedures->len - 1)
                : NULL;
        if (last && next->start < last->end) {
            /* .ARM.exidx says only where the next function starts. */
            if (UNSPOOL_EHABI && last->personality != 0 && next->start == last->start)
                last->end = MIN(last->end, next->end);
            if (next->personality == 0)
                continue;
            last->end = next->start;
        }
        if (all || next->personality != 0)
            g_array_append_val(procedures, *next);
    }
    return procedures;
}
