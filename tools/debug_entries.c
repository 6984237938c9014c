/* The functions and inlined calls among a unit's debugging entries.
 *
 * A linker that drops a function sets its addresses to 0, where flash or fast RAM may well begin.
 * So a function at 0 counts only if the symbol table vouches for it. */
#include <dwarf.h>
#include <string.h>

#include "debug_parts.h"
#include "text.h"

enum {
    MAX_NESTING = 1024
};

static const char *string_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static unsigned number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value);
    return (unsigned)value;
}

static const char *symbol_of(Dwarf_Die *die)
{
    const char *name = string_of(die, DW_AT_linkage_name);
    name = name ? name : string_of(die, DW_AT_MIPS_linkage_name);
    name = name ? name : string_of(die, DW_AT_name);
    return name && *name ? name : "??";
}

unsigned debug_declared_line(Dwarf_Die *function)
{
    return number_of(function, DW_AT_decl_line);
}

static const char *folder_of(const struct debug_unit *unit, uint64_t index)
{
    return index < unit->folders->len ? g_array_index(unit->folders, struct debug_file, index).name
                                      : NULL;
}

static bool is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (g_ascii_isalpha(path[0]) && path[1] == ':');
}

const char *debug_path(struct debug_info *info, struct debug_unit *unit, size_t number)
{
    struct debug_file *file =
        number < unit->files->len ? &g_array_index(unit->files, struct debug_file, number) : NULL;
    if (!file || !file->name)
        return "??";
    if (!file->path) {
        /* Folder 0 is the one that the compiler ran in. */
        const char *outer[] = {file->folder ? folder_of(unit, file->folder) : NULL,
                               string_of(&unit->die, DW_AT_comp_dir)};
        g_autoptr(GString) path = g_string_new(file->name);
        for (size_t i = 0; i < G_N_ELEMENTS(outer) && !is_absolute(path->str); i++) {
            if (outer[i] && *outer[i])
                g_string_prepend(g_string_prepend_c(path, '/'), outer[i]);
        }
        g_autofree char *printable = text_name(path->str);
        file->path = g_string_chunk_insert_const(info->strings, printable);
    }
    return file->path;
}

static bool is_function_at_zero(const struct elf_file *elf, Dwarf_Die *die, uint64_t size)
{
    for (guint i = 0; i < elf->symbols->len; i++) {
        const struct elf_symbol *symbol = &g_array_index(elf->symbols, struct elf_symbol, i);
        if (symbol->address != 0)
            break;
        if (symbol->kind != ELF_FUNCTION || symbol->size != size)
            continue;
        /* A static function of C++ has only its plain name in DWARF. */
        const char *name = symbol_of(die);
        const char *found = strstr(symbol->name, name);
        if (found && (found == symbol->name ? !found[strlen(name)] || found[strlen(name)] == '.'
                                            : g_ascii_isdigit(found[-1])))
            return true;
    }
    return false;
}

/* Appends a copy of `span` for each of the DIE's ranges. */
static void add_ranges(const struct debug_info *info, Dwarf_Die *die, struct debug_span span,
                       GArray *to)
{
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        span.start = debug_code_address(info, start);
        span.end = debug_code_address(info, end);
        if (span.start < span.end)
            g_array_append_val(to, span);
    }
}

static bool has_code(Dwarf_Die *die)
{
    return dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges);
}

static bool is_block(int tag)
{
    return tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
}

static void add_function(const struct debug_info *info, Dwarf_Die *die, GArray *all)
{
    guint first = all->len;
    add_ranges(info, die, (struct debug_span){.function = *die}, all);
    for (guint i = first; i < all->len; i++) {
        const struct debug_span *span = &g_array_index(all, struct debug_span, i);
        if (!debug_is_code(info, span->start) ||
            (span->start == 0 && !is_function_at_zero(info->elf, die, span->end)))
            g_array_set_size(all, first);
    }
}

static void add_functions(const struct debug_info *info, struct debug_unit *unit, Dwarf_Die *parent,
                          bool in_function, unsigned nesting)
{
    Dwarf_Die die;
    if (nesting > MAX_NESTING || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        /* GCC defines the body of a lambda inside its type. */
        bool is_type =
            tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
        if (tag == DW_TAG_subprogram && has_code(&die))
            add_function(info, &die, unit->functions);
        if (tag == DW_TAG_namespace || tag == DW_TAG_module)
            add_functions(info, unit, &die, in_function, nesting + 1);
        else if (tag == DW_TAG_subprogram ? unit->has_nested_functions
                                          : in_function && (is_type || is_block(tag)))
            add_functions(info, unit, &die, true, nesting + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

void debug_find_functions(const struct debug_info *info, struct debug_unit *unit, bool with_nested)
{
    if (unit->functions && (unit->has_nested_functions || !with_nested))
        return;
    g_clear_pointer(&unit->functions, g_array_unref);
    unit->functions = g_array_new(FALSE, FALSE, sizeof(struct debug_span));
    unit->has_nested_functions = with_nested;

    /* With -gsplit-dwarf, the entries are in a file beside the object. */
    Dwarf_Die split;
    uint8_t type;
    bool is_split = dwarf_cu_info(unit->die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
                    type == DW_UT_skeleton && split.addr;
    add_functions(info, unit, is_split ? &split : &unit->die, false, 0);
    g_array_sort(unit->functions, debug_by_start);
}

struct call_search {
    struct debug_info *info;
    struct debug_unit *unit;
    GArray *calls;
};

static const struct debug_inlined *add_call(const struct call_search *search, Dwarf_Die *die,
                                            const struct debug_inlined *caller)
{
    struct debug_inlined *call = g_new(struct debug_inlined, 1);
    const char *file = debug_path(search->info, search->unit, number_of(die, DW_AT_call_file));
    *call = (struct debug_inlined){caller, symbol_of(die), file, number_of(die, DW_AT_call_line),
                                   caller ? caller->depth + 1 : 1};
    g_ptr_array_add(search->info->calls, call);
    add_ranges(search->info, die, (struct debug_span){.call = call}, search->calls);
    return call;
}

static void add_calls(const struct call_search *search, Dwarf_Die *parent,
                      const struct debug_inlined *caller, unsigned nesting)
{
    Dwarf_Die die;
    if (nesting > MAX_NESTING || (caller && caller->depth == DEBUG_MAX_INLINED) ||
        dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_inlined_subroutine)
            add_calls(search, &die, add_call(search, &die, caller), nesting + 1);
        else if (is_block(tag))
            add_calls(search, &die, caller, nesting + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

void debug_find_calls(struct debug_info *info, struct debug_unit *unit, Dwarf_Die *function,
                      GArray *calls)
{
    add_calls(&(struct call_search){info, unit, calls}, function, NULL, 0);
}
