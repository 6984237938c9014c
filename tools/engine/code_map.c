#include "code_map.h"

#include <string.h>

#include "../../core/bytes.h"
#include "../../core/hash.h"
#include "../fail.h"

enum {
    LONGEST_HOLE = 4096, /* a longer one costs more index than a region of its own */
    MAX_STRETCH = 1 << 28,
    OP_DEREF = 0x06,
    OP_REG0 = 0x50,
    OP_BREG0 = 0x70,
    LONGEST_LENGTH = 10
};

static guint hash_rule(gconstpointer key)
{
    const struct whole_rule *rule = key;
    uint32_t hash = unspool_hash(rule->stop, rule->cfa);
    for (unsigned column = 0; column < UNSPOOL_RESTORED_COLUMNS; column++)
        hash = unspool_hash(hash, rule->place[column]);
    return hash;
}

static gboolean same_rule(gconstpointer left, gconstpointer right)
{
    return memcmp(left, right, sizeof(struct whole_rule)) == 0;
}

uint32_t code_map_number(struct code_map *map, const struct whole_rule *rule)
{
    gpointer number;
    if (g_hash_table_lookup_extended(map->numbers, rule, NULL, &number))
        return GPOINTER_TO_UINT(number);
    gpointer copy = g_memdup2(rule, sizeof *rule);
    g_hash_table_insert(map->numbers, copy, GUINT_TO_POINTER(map->rules->len));
    g_ptr_array_add(map->rules, copy);
    return map->rules->len - 1;
}

/* The device evaluates no expressions. Compilers' are a register and an offset, perhaps loaded. */
static unspool_place without_expression(unspool_place place, unspool_word origin)
{
    if (unspool_place_base(place) != UNSPOOL_FROM_EXPRESSION)
        return place;
    unspool_word address = origin + unspool_place_offset(place);
    struct unspool_bytes bytes = {address, address + LONGEST_LENGTH};
    unspool_word length = unspool_read_uleb(&bytes);
    bytes.end = bytes.at + length;

    /* The stubs between MIPS16 and floating-point code name a register without an offset. */
    unsigned operation = unspool_read8(&bytes);
    unsigned number = operation - (operation < OP_BREG0 ? OP_REG0 : OP_BREG0);
    unspool_word offset = operation < OP_BREG0 ? 0 : unspool_read_leb(&bytes, true);
    unsigned load = place & UNSPOOL_PLACE_LOAD;
    if (!load && bytes.at < bytes.end && unspool_load8(bytes.at) == OP_DEREF) {
        load = UNSPOOL_PLACE_LOAD;
        bytes.at++;
    }
    if (number >= 32 || bytes.at != bytes.end || !unspool_offset_fits(offset))
        return UNSPOOL_UNDEFINED;
    return unspool_column_place(unspool_arch_column(number), offset) | load;
}

static bool was_popped(const struct whole_rule *rule, unspool_place place)
{
    return unspool_is_saved_at_cfa(place) &&
           (uint8_t)rule->cfa == unspool_column_place(UNSPOOL_SP, 0) &&
           (unspool_signed)(unspool_place_offset(rule->cfa) + unspool_place_offset(place)) < 0;
}

uint32_t code_map_number_decoded(struct code_map *map, enum unspool_stop stop,
                                 const struct unspool_rule *rule)
{
    struct whole_rule whole = {.stop = stop};
    if (stop != UNSPOOL_OK)
        return code_map_number(map, &whole);
    if (rule->place[UNSPOOL_PC] == UNSPOOL_UNDEFINED) {
        whole.place[UNSPOOL_PC] = UNSPOOL_UNDEFINED;
        return code_map_number(map, &whole);
    }

    whole.interrupts = rule->interrupts;
    whole.cfa = without_expression(rule->cfa, rule->origin);
    for (unsigned column = 0; column < rule->columns; column++) {
        unspool_place place = without_expression(rule->place[column], rule->origin);
        /* What a walk would ignore must not make two rules of one. */
        bool matters = rule->interrupts || column >= UNSPOOL_COLUMNS ||
                       ((unspool_word)UNSPOOL_PRESERVED >> column & 1);
        if (matters && (column == UNSPOOL_PC || !was_popped(&whole, place)))
            whole.place[column] = place;
    }
    if (whole.cfa == UNSPOOL_UNDEFINED || whole.place[UNSPOOL_PC] == UNSPOOL_UNDEFINED)
        return RULE_UNDESCRIBED;
    return code_map_number(map, &whole);
}

const struct stretch *code_map_stretch(const struct code_map *map, unspool_word address)
{
    for (guint i = 0; i < map->stretches->len; i++) {
        const struct stretch *stretch = &g_array_index(map->stretches, struct stretch, i);
        if (address - stretch->start < stretch->size)
            return stretch;
    }
    return NULL;
}

uint32_t *code_map_numbers(const struct code_map *map, unspool_word start, unspool_word size)
{
    const struct stretch *stretch = code_map_stretch(map, start);
    if (!stretch || size > stretch->size - (start - stretch->start))
        return NULL;
    return stretch->rule_numbers + (start - stretch->start) / GRANULE;
}

const struct whole_rule *code_map_rule(const struct code_map *map, unspool_word address)
{
    const uint32_t *number = code_map_numbers(map, address, GRANULE);
    return g_ptr_array_index(map->rules, number ? *number : RULE_NOT_CODE);
}

void code_map_describe(struct code_map *map, unspool_word start, unspool_word end, uint32_t number)
{
    uint32_t *numbers = code_map_numbers(map, start, end - start);
    for (unspool_word i = 0; numbers && i < (end - start) / GRANULE; i++) {
        if (numbers[i] == RULE_UNDESCRIBED)
            numbers[i] = number;
    }
}

static bool marks_code(const struct elf_symbol *symbol)
{
    return symbol->kind == ELF_FUNCTION || (symbol->kind == ELF_MAPPING && symbol->name[1] != 'd');
}

/* Linker scripts put vectors before the code and constants after it, in the same section. Without
 * symbols to say so, all of the section is code. */
static void find_code(const struct elf_file *elf, const struct elf_section *section,
                      uint64_t *start, uint64_t *end)
{
    uint64_t section_end = section->address + section->size;
    bool in_code = true;
    *start = section->address;
    *end = section_end;
    bool seen_code = false;
    uint64_t code_end = 0;
    for (guint i = 0; i < elf->symbols->len; i++) {
        const struct elf_symbol *symbol = &g_array_index(elf->symbols, struct elf_symbol, i);
        if (symbol->address < section->address || symbol->address >= section_end)
            continue;
        if (marks_code(symbol)) {
            if (!seen_code && !in_code)
                *start = symbol->address;
            seen_code = in_code = true;
            code_end = MAX(code_end, symbol->address + MAX(symbol->size, 1));
            *end = section_end;
        } else if (symbol->kind != ELF_LABEL && in_code && symbol->address >= code_end) {
            in_code = false;
            *end = symbol->address;
        }
    }
}

static void add_code(struct code_map *map, unspool_word start, unspool_word size)
{
    GArray *stretches = map->stretches;
    struct stretch *last =
        stretches->len ? &g_array_index(stretches, struct stretch, stretches->len - 1) : NULL;
    if (last && start - last->start < last->size)
        return; /* an overlay: only the first of the sections that share an address is described */
    if (!last || start - last->start - last->size > LONGEST_HOLE) {
        struct stretch fresh = {start, 0, NULL};
        g_array_append_val(stretches, fresh);
        last = &g_array_index(stretches, struct stretch, stretches->len - 1);
    }
    size_t hole_at = last->size / GRANULE;
    size_t code_at = (start - last->start) / GRANULE;
    last->size = start + size - last->start;
    last->rule_numbers = g_renew(uint32_t, last->rule_numbers, last->size / GRANULE);
    for (size_t i = hole_at; i < last->size / GRANULE; i++)
        last->rule_numbers[i] = i < code_at ? RULE_NOT_CODE : RULE_UNDESCRIBED;
}

struct code_map *code_map_new(const struct elf_file *elf)
{
    struct code_map *map = g_new0(struct code_map, 1);
    map->stretches = g_array_new(FALSE, FALSE, sizeof(struct stretch));
    map->rules = g_ptr_array_new_with_free_func(g_free);
    map->numbers = g_hash_table_new(hash_rule, same_rule);
    code_map_number(map, &(struct whole_rule){.stop = UNSPOOL_NO_UNWIND_INFO});
    code_map_number(map, &(struct whole_rule){.stop = UNSPOOL_UNKNOWN_CODE});

    uint64_t total = 0;
    for (guint i = 0; i < elf->sections->len; i++) {
        const struct elf_section *section = &g_array_index(elf->sections, struct elf_section, i);
        uint64_t start;
        uint64_t end;
        if (!section->is_code)
            continue;
        total += section->size;
        if (total > MAX_STRETCH)
            fail("%s has more code than the limit of 256 MiB", elf->path);
        find_code(elf, section, &start, &end);
        start += -start % GRANULE;
        end -= end % GRANULE;
        if (start < end && end - 1 <= UNSPOOL_WORD_MAX)
            add_code(map, (unspool_word)start, (unspool_word)(end - start));
    }
    return map;
}

void code_map_free(struct code_map *map)
{
    for (guint i = 0; i < map->stretches->len; i++)
        g_free(g_array_index(map->stretches, struct stretch, i).rule_numbers);
    g_array_unref(map->stretches);
    g_hash_table_unref(map->numbers);
    g_ptr_array_unref(map->rules);
    g_free(map);
}
