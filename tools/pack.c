/* unspool pack */
#include <stdio.h>
#include <string.h>

#include "../core/packed_format.h"
#include "../include/unspool.h"
#include "commands.h"
#include "engine.h"
#include "fail.h"
#include "pack_symbols.h"

#define SET_HEADER(table, field, value)                                                            \
    TABLE_SET_FIELD(table, 0, unspool_packed_header, field, value)

static const struct elf_symbol *find_room(const struct elf_file *elf)
{
    if (elf->symbols->len == 0)
        fail("%s has no symbols; pack it before stripping it", elf->path);
    const struct elf_symbol *room = elf_file_symbol(elf, "unspool_table");
    if (!room || !elf_file_bytes(elf, room->address, room->size))
        fail("%s has no room for a table; add UNSPOOL_TABLE(bytes) to firmware that calls unspool",
             elf->path);
    return room;
}

static void pack_unwind_part(const struct engine *engine, const struct elf_file *elf,
                             bool from_code, struct table_writer *table, GString *costs)
{
    struct pack_summary summary = {0};
    engine->pack_rules(elf, table, &summary);
    if (summary.lacks_information && !from_code)
        fail("%s has no debug information; compile with -g and pack before stripping, or use "
             "--from-code",
             elf->path);
    if (summary.code_bytes == 0)
        return; /* the firmware unwinds from the linker's table */
    uint32_t size = table->bytes->len - summary.handler_bytes;
    g_string_append_printf(costs, "unwind  %7u bytes  %u rows, %u steps, %.1f%% of the code\n",
                           size, summary.rows, summary.steps,
                           100.0 * size / (double)MAX(summary.code_bytes, 1));
    if (summary.undescribed_functions > 0)
        g_string_append_printf(costs, "%23s%u of %u functions have no unwind information\n", "",
                               summary.undescribed_functions, summary.functions);
    if (summary.handler_bytes > 0)
        g_string_append_printf(costs, "restore %7u bytes  for exceptions and libunwind\n",
                               summary.handler_bytes);
}

static void store(const struct elf_file *elf, const struct elf_symbol *room,
                  const GByteArray *table)
{
    if (table->len > room->size)
        fail("%s needs %u bytes for its table and reserves %" G_GUINT64_FORMAT
             "; write UNSPOOL_TABLE(%u) and link again",
             elf->path, table->len, room->size, table->len);
    g_autofree uint8_t *contents = g_memdup2(elf->contents, elf->size);
    uint8_t *place = contents + (elf_file_bytes(elf, room->address, room->size) - elf->contents);
    memset(place, 0, room->size);
    memcpy(place, table->data, table->len);
    if (memcmp(contents, elf->contents, elf->size) != 0)
        elf_file_replace(elf, contents);
}

int pack_command(int argc, char **argv)
{
    gboolean names = FALSE;
    gboolean lines = FALSE;
    gboolean from_code = FALSE;
    gboolean size_only = FALSE;
    const GOptionEntry options[] = {
        {"names", 0, 0, G_OPTION_ARG_NONE, &names, "Add the names of functions", NULL},
        {"lines", 0, 0, G_OPTION_ARG_NONE, &lines, "Add names, lines and inlined calls", NULL},
        {"from-code", 0, 0, G_OPTION_ARG_NONE, &from_code,
         "Accept an ELF without debug information, and work from its machine code", NULL},
        {"size", 0, 0, G_OPTION_ARG_NONE, &size_only,
         "Print the bytes that the table needs, and change nothing", NULL},
        G_OPTION_ENTRY_NULL};
    parse_options(
        &argc, &argv, "ELF",
        "Compiles the ELF's unwind information into the room that UNSPOOL_TABLE reserved.",
        options);
    if (argc != 2)
        fail_usage("pack takes one ELF; see `unspool pack --help`");

    const struct elf_file *elf = elf_file_open(argv[1]);
    const struct engine *engine = engine_load(elf);
    const struct elf_symbol *room = find_room(elf);

    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GString) costs = g_string_new(NULL);
    struct table_writer table = {bytes, elf->is_big_endian};
    table_append_zeros(&table, sizeof(struct unspool_packed_header));
    pack_unwind_part(engine, elf, from_code, &table, costs);
    if (names || lines)
        pack_symbols(elf, lines, &table, costs);

    SET_HEADER(&table, magic, UNSPOOL_TABLE_MAGIC_);
    SET_HEADER(&table, version, UNSPOOL_PACKED_VERSION);
    SET_HEADER(&table, id, packed_image_id(elf));
    uint32_t size = table_align(&table, 4);
    SET_HEADER(&table, size, size);

    if (size_only) {
        printf("%u\n", size);
        return 0;
    }
    store(elf, room, bytes);
    printf("%stotal   %7u bytes  of %" G_GUINT64_FORMAT " reserved\n", costs->str, size,
           room->size);
    return 0;
}
