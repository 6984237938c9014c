#include "pack_symbols.h"

#include "../core/packed_format.h"
#include "fail.h"
#include "pack_parts.h"

static void add_cost(GString *costs, const char *part, guint bytes, guint count, const char *unit)
{
    g_string_append_printf(costs, "%-7s %7u bytes  %u %ss, %.2f bytes a %s\n", part, bytes, count,
                           unit, (double)bytes / MAX(count, 1), unit);
}

void pack_symbols(const struct elf_file *elf, bool with_lines, struct table_writer *table,
                  GString *costs)
{
    struct debug_info *info = debug_info_open(elf);
    struct texts *texts = texts_new();
    g_autoptr(GPtrArray) rows = with_lines ? debug_info_rows(info) : g_ptr_array_new();
    if (with_lines && rows->len == 0)
        fail("%s has no debug information on lines; compile with -g and pack before stripping",
             elf->path);
    add_texts_of_lines(info, rows, texts);

    /* The names of files and of inlined functions lie among the names, but are the lines' cost. */
    struct part part;
    write_names(&part, elf, info, texts);
    guint name_bytes = part_body_offset(&part) + part.body->len;
    add_cost(costs, "names", name_bytes, debug_info_functions(info)->len, "function");
    texts_write_the_rest(texts, part.body, part_body_offset(&part));
    uint32_t names = part_close(&part, table);
    TABLE_SET_FIELD(table, 0, unspool_packed_header, names, names);

    if (with_lines) {
        write_lines(&part, elf, info, rows, texts);
        uint32_t lines = part_close(&part, table);
        TABLE_SET_FIELD(table, 0, unspool_packed_header, lines, lines);
        add_cost(costs, "lines", table->bytes->len - names - name_bytes, rows->len, "row");
    }
    if (elf_file_symbol(elf, "unspool_find_symbol")) {
        guint before = table->bytes->len;
        guint count = write_hash_table(elf, table, names);
        add_cost(costs, "by name", table->bytes->len - before, count, "symbol");
    }
    texts_free(texts);
    debug_info_close(info);
}
