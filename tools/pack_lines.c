/* Rows are small changes to a scope and a line. A scope is a file, within a chain of inlined calls.
 */
#include <string.h>

#include "pack_parts.h"
#include "text.h"

G_STATIC_ASSERT((int)DEBUG_MAX_INLINED <= (int)UNSPOOL_MAX_INLINED);

enum {
    /* The device reads a block from its start, so this bounds the time of a lookup. */
    BLOCK_BYTES = 40
};

struct scope {
    uint32_t file, caller, function, call_line;
};

struct state {
    uint32_t scope, line;
};

struct encoder {
    struct part *part;
    struct debug_info *info;
    const struct texts *texts;
    GByteArray *scopes;
    GHashTable *scope_offsets;
    GHashTable *callers; /* from a call to the scope that it stands in */
    struct state state, other;
    guint block_end;
};

static bool same_scope(const struct debug_row *a, const struct debug_row *b)
{
    return a && a->file == b->file && a->inlined == b->inlined;
}

void add_texts_of_lines(struct debug_info *info, const GPtrArray *rows, struct texts *texts)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < rows->len; i++) {
        const struct debug_row *row = rows->pdata[i];
        if (same_scope(i > 0 ? rows->pdata[i - 1] : NULL, row))
            continue;
        texts_add(texts, text_base_name(row->file));
        for (const struct debug_inlined *call = row->inlined;
             call && g_hash_table_add(seen, (gpointer)call); call = call->caller) {
            texts_add(texts, debug_info_name(info, call->symbol));
            texts_add(texts, text_base_name(call->call_file));
        }
    }
}

static guint hash_scope(gconstpointer key)
{
    const struct scope *scope = key;
    return ((scope->caller * 8191 + scope->function) * 8191 + scope->call_line) * 31 + scope->file;
}

static gboolean equal_scopes(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(struct scope)) == 0;
}

/* Scopes lie in the order of their first use, so that a switch is a short step. */
static uint32_t scope_of(struct encoder *encoder, const char *file,
                         const struct debug_inlined *call)
{
    struct scope scope = {.file = texts_offset(encoder->texts, text_base_name(file))};
    if (call) {
        scope.caller = GPOINTER_TO_UINT(g_hash_table_lookup(encoder->callers, call));
        if (scope.caller == 0) {
            scope.caller = scope_of(encoder, call->call_file, call->caller);
            g_hash_table_insert(encoder->callers, (gpointer)call, GUINT_TO_POINTER(scope.caller));
        }
        scope.function = texts_offset(encoder->texts, debug_info_name(encoder->info, call->symbol));
        scope.call_line = call->call_line;
    }
    uint32_t offset = GPOINTER_TO_UINT(g_hash_table_lookup(encoder->scope_offsets, &scope));
    if (offset != 0)
        return offset;

    offset = encoder->scopes->len;
    g_hash_table_insert(encoder->scope_offsets, g_memdup2(&scope, sizeof scope),
                        GUINT_TO_POINTER(offset));
    append_number(encoder->scopes, scope.file);
    append_number(encoder->scopes, call ? offset - scope.caller : 0);
    if (call) {
        append_number(encoder->scopes, scope.function);
        append_number(encoder->scopes, scope.call_line);
    }
    return offset;
}

static unsigned change_to(const struct encoder *encoder, struct state next)
{
    if (next.scope == 0)
        return UNSPOOL_ROW_GAP;
    if (next.scope == encoder->state.scope) {
        uint32_t small = next.line - encoder->state.line + UNSPOOL_LINE_BIAS;
        return small < UNSPOOL_ROW_GAP ? small : UNSPOOL_ROW_LINE;
    }
    return next.scope == encoder->other.scope ? UNSPOOL_ROW_RETURN : UNSPOOL_ROW_SCOPE;
}

static void write_row(struct encoder *encoder, uint64_t start, uint64_t end, struct state next)
{
    GByteArray *bytes = encoder->part->body;
    if (bytes->len >= encoder->block_end) {
        part_add_block(encoder->part, start);
        encoder->block_end = bytes->len + BLOCK_BYTES;
        encoder->state = encoder->other = (struct state){0, 0};
    }
    encoder->part->address = end;

    unsigned change = change_to(encoder, next);
    uint64_t length = ((end - start) >> encoder->part->shift) - 1;
    uint8_t byte = (uint8_t)(change << UNSPOOL_LENGTH_BITS | MIN(length, UNSPOOL_LONG_LENGTH));
    g_byte_array_append(bytes, &byte, 1);
    if (length >= UNSPOOL_LONG_LENGTH)
        append_number(bytes, length - UNSPOOL_LONG_LENGTH);
    if (change == UNSPOOL_ROW_GAP)
        return;

    struct state from = change == UNSPOOL_ROW_RETURN ? encoder->other : encoder->state;
    if (change == UNSPOOL_ROW_SCOPE)
        append_difference(bytes, from.scope, next.scope);
    if (change > UNSPOOL_ROW_GAP)
        append_difference(bytes, from.line, next.line);
    if (next.scope != encoder->state.scope)
        encoder->other = encoder->state;
    encoder->state = next;
}

void write_lines(struct part *part, const struct elf_file *elf, struct debug_info *info,
                 const GPtrArray *rows, const struct texts *texts)
{
    const struct debug_row *const *all = (const struct debug_row *const *)rows->pdata;
    uint64_t alignment = 0;
    for (guint i = 0; i < rows->len; i++)
        alignment |= all[i]->start | all[i]->size;
    part_open(part, elf, alignment);

    g_autoptr(GByteArray) scopes = g_byte_array_new();
    g_autoptr(GHashTable) offsets = g_hash_table_new_full(hash_scope, equal_scopes, g_free, NULL);
    g_autoptr(GHashTable) callers = g_hash_table_new(NULL, NULL);
    struct encoder encoder = {part, info, texts, scopes, offsets, callers, {0, 0}, {0, 0}, 0};
    append_number(scopes, 0); /* so that no scope is at 0 */
    uint32_t scope = 0;
    for (guint i = 0; i < rows->len; i++) {
        const struct debug_row *row = all[i];
        if (i > 0 && part->address < row->start)
            write_row(&encoder, part->address, row->start, (struct state){0, 0});
        if (!same_scope(i > 0 ? all[i - 1] : NULL, row))
            scope = scope_of(&encoder, row->file, row->inlined);
        write_row(&encoder, row->start, row->start + row->size, (struct state){scope, row->line});
    }
    part->side = part->body->len;
    g_byte_array_append(part->body, scopes->data, scopes->len);
}
