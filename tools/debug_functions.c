/* Functions come from the symbol table, which also knows the code that has no DWARF. */
#include <libiberty/demangle.h>
#include <string.h>

#include "debug_parts.h"
#include "text.h"

enum {
    MAX_PADDING = 15,
    MAX_DEMANGLED = 64 * 1024
};

/* Among names for one address: a real function before a label, and its own name before the weak
 * aliases that lead to it, as interrupt handlers lead to a default one. */
static unsigned merit(const struct elf_symbol *symbol)
{
    return 16U * (symbol->size > 0) + 8U * (symbol->kind == ELF_FUNCTION) + 4U * !symbol->is_weak +
           2U * (symbol->name[0] != '_') + symbol->is_global;
}

static bool names_a_place(const struct elf_symbol *symbol)
{
    return symbol->kind != ELF_MAPPING && !g_str_has_prefix(symbol->name, ".L") &&
           !g_str_has_prefix(symbol->name, "$L");
}

/* The best symbol at the address of symbol `*index`, or NULL. Moves on to the next address. */
static const struct elf_symbol *best_at(const GArray *symbols, guint *index)
{
    const struct elf_symbol *all = (const struct elf_symbol *)symbols->data;
    const struct elf_symbol *best = NULL;
    for (uint64_t address = all[*index].address;
         *index < symbols->len && all[*index].address == address; ++*index) {
        const struct elf_symbol *symbol = &all[*index];
        if (names_a_place(symbol) && (!best || merit(symbol) > merit(best)))
            best = symbol;
    }
    return best;
}

static void end_before(GArray *functions, uint64_t next)
{
    if (functions->len == 0)
        return;
    struct debug_function *last =
        &g_array_index(functions, struct debug_function, functions->len - 1);
    uint64_t gap = next - last->end;
    if (last->end > next || (gap <= MAX_PADDING && gap < (next & -next)))
        last->end = next;
}

GArray *debug_read_functions(const struct elf_file *elf)
{
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(struct debug_function));
    uint64_t covered = 0; /* by the symbols so far that have a size */
    for (guint index = 0; index < elf->symbols->len;) {
        const struct elf_symbol *symbol = best_at(elf->symbols, &index);
        const struct elf_section *section =
            symbol ? elf_file_section_at(elf, symbol->address) : NULL;
        /* Inside a function lie the labels of assembly, and those of MIPS16's constants. */
        if (!section || !section->is_code || (symbol->size == 0 && symbol->address < covered))
            continue;

        uint64_t rest = section->address + section->size - symbol->address;
        covered = MAX(covered, symbol->address + MIN(symbol->size, rest));
        end_before(functions, symbol->address);
        struct debug_function function = {
            symbol->address, covered > symbol->address ? covered : symbol->address + rest,
            symbol->name};
        if (symbol->kind != ELF_OBJECT)
            g_array_append_val(functions, function);
    }
    return functions;
}

static void collect(const char *piece, size_t length, void *name)
{
    if (((GString *)name)->len < MAX_DEMANGLED)
        g_string_append_len(name, piece, (gssize)length);
}

/* The words that say which function it is lie between the arguments of its templates. */
static void drop_template_arguments(GString *name)
{
    g_autofree char *whole = g_strdup(name->str);
    g_string_truncate(name, 0);
    unsigned depth = 0;
    for (const char *at = whole; *at;) {
        size_t length = 1;
        if (g_str_has_prefix(at, "operator"))
            length = strlen("operator") + strspn(at + strlen("operator"), "<>=-");
        depth -= *at == '>' && depth > 0;
        if (depth == 0)
            g_string_append(g_string_append_len(name, at, (gssize)length), *at == '<' ? "..." : "");
        depth += *at == '<';
        at += length;
    }
}

static char *readable_name(const char *symbol)
{
    /* As in foo.constprop.0 and foo.cold. Rust's names have pairs of dots of their own. */
    const char *suffix = *symbol && !strstr(symbol, "..") ? strchr(symbol + 1, '.') : NULL;
    g_autofree char *stem = g_strndup(symbol, suffix ? (size_t)(suffix - symbol) : strlen(symbol));
    g_autoptr(GString) name = g_string_new(NULL);
    bool is_mangled = cplus_demangle_v3_callback(stem, DMGL_PARAMS | DMGL_ANSI, collect, name);
    if (name->len > TEXT_NAME_LIMIT)
        drop_template_arguments(name);
    return text_name(is_mangled ? name->str : stem);
}

const char *debug_info_name(struct debug_info *info, const char *symbol)
{
    char *name = g_hash_table_lookup(info->names, symbol);
    if (!name) {
        g_autofree char *made = readable_name(symbol);
        name = g_string_chunk_insert_const(info->strings, made);
        g_hash_table_insert(info->names, (gpointer)symbol, name);
    }
    return name;
}
