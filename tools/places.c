#include "places.h"

#include <glib/gstdio.h>
#include <string.h>

#include "text.h"

enum {
    MAX_PLACES = 1 << 16,
    MAX_SOURCE_FILE = 16 << 20,
    MAX_SOURCE_LINE = 200
};

struct places {
    struct debug_info *info;
    GHashTable *known;
    GHashTable *sources; /* from a path to its lines, or to NULL; NULL to show no source */
    char **source_folders;
    GStringChunk *shown_lines;
};

static guint hash_place(gconstpointer place)
{
    return (guint)((const struct place *)place)->pc;
}

static gboolean equal_places(gconstpointer left, gconstpointer right)
{
    const struct place *a = left;
    const struct place *b = right;
    return a->pc == b->pc && a->interrupted == b->interrupted;
}

static void free_place(gpointer place)
{
    g_free(((struct place *)place)->rendered);
    g_free(place);
}

static void free_lines(gpointer lines)
{
    if (lines) {
        g_free(g_ptr_array_index((GPtrArray *)lines, 0));
        g_ptr_array_unref(lines);
    }
}

struct places *places_new(const struct elf_file *elf, bool with_source, char **source_folders)
{
    struct places *places = g_new0(struct places, 1);
    places->info = debug_info_open(elf);
    places->known = g_hash_table_new_full(hash_place, equal_places, free_place, NULL);
    places->sources = with_source ? g_hash_table_new_full(NULL, NULL, NULL, free_lines) : NULL;
    places->source_folders = source_folders;
    places->shown_lines = g_string_chunk_new(1 << 12);
    return places;
}

void places_free(struct places *places)
{
    g_hash_table_unref(places->known);
    g_clear_pointer(&places->sources, g_hash_table_unref);
    g_string_chunk_free(places->shown_lines);
    debug_info_close(places->info);
    g_free(places);
}

/* An ELF can name anything, a pipe or a device included. */
static GPtrArray *read_lines(const char *path)
{
    GStatBuf status;
    char *text;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        status.st_size > MAX_SOURCE_FILE || !g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    GPtrArray *lines = g_ptr_array_new();
    while (text)
        g_ptr_array_add(lines, strsep(&text, "\n"));
    return lines;
}

/* Under a folder, the longest tail of the path wins. */
static GPtrArray *find_source(const struct places *places, const char *path)
{
    GPtrArray *lines = NULL;
    for (char **folder = places->source_folders; folder && *folder; folder++) {
        for (const char *tail = path; tail && *tail && !lines; tail = strpbrk(tail + 1, "/\\")) {
            g_autofree char *moved = g_build_filename(*folder, tail, NULL);
            lines = read_lines(g_strdelimit(moved, "\\", '/'));
        }
    }
    return lines ? lines : read_lines(path);
}

static const char *source_line(struct places *places, const char *path, unsigned number)
{
    if (!places->sources)
        return NULL;
    if (!g_hash_table_contains(places->sources, path))
        g_hash_table_insert(places->sources, (gpointer)path, find_source(places, path));
    const GPtrArray *lines = g_hash_table_lookup(places->sources, path);
    if (!lines || number - 1 >= lines->len)
        return NULL;

    const char *line = g_strstrip(lines->pdata[number - 1]);
    size_t length = strnlen(line, MAX_SOURCE_LINE);
    g_autoptr(GString) shown = g_string_new(NULL);
    text_append_printable(shown, line, length);
    g_string_append(shown, line[length] ? "..." : "");
    return length > 0 ? g_string_chunk_insert_const(places->shown_lines, shown->str) : NULL;
}

static struct place *look_up(struct places *places, uint64_t pc, bool interrupted)
{
    /* A call can be the last instruction of its function. */
    uint64_t address = pc - !interrupted;
    const struct debug_function *function = debug_info_function_at(places->info, address);
    const struct debug_row *row = debug_info_row_at(places->info, address);
    const struct debug_inlined *call = row ? row->inlined : NULL;
    unsigned count = 1 + (call ? call->depth : 0);

    struct place *place = g_malloc0(sizeof *place + count * sizeof *place->levels);
    place->pc = pc;
    place->interrupted = interrupted;
    place->count = count;
    struct place_level *level = &place->levels[count - 1];
    if (row)
        *level = (struct place_level){.file = row->file, .line = row->line};
    for (; call; call = call->caller) {
        level->function = debug_info_name(places->info, call->symbol);
        *--level = (struct place_level){.file = call->call_file, .line = call->call_line};
    }
    if (function) {
        level->function = debug_info_name(places->info, function->symbol);
        place->offset = pc - function->start;
    }
    for (; row && level < place->levels + count; level++)
        level->source = source_line(places, level->file, level->line);
    return place;
}

struct place *places_find(struct places *places, uint64_t pc, bool interrupted)
{
    struct place key = {.pc = pc, .interrupted = interrupted};
    struct place *place = g_hash_table_lookup(places->known, &key);
    if (!place) {
        if (g_hash_table_size(places->known) == MAX_PLACES)
            g_hash_table_remove_all(places->known);
        place = look_up(places, pc, interrupted);
        g_hash_table_add(places->known, place);
    }
    return place;
}
