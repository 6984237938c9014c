/* Each stretch is its length and its function's name, which is empty for a gap. */
#include "pack_parts.h"

enum {
    FUNCTIONS_A_BLOCK = 12
};

static void write_length(struct part *part, uint64_t start, uint64_t end)
{
    part_add_stretch(part, start, end);
    append_uleb(part->writer.bytes, (end - start) >> part->shift);
}

void write_names(struct part *part, const struct elf_file *elf, struct debug_info *info,
                 struct texts *texts)
{
    const GArray *functions = debug_info_functions(info);
    const struct debug_function *all = (const struct debug_function *)functions->data;
    guint stretches = functions->len;
    uint64_t alignment = 0;
    for (guint i = 0; i < functions->len; i++) {
        texts_add(texts, debug_info_name(info, all[i].symbol));
        stretches += i > 0 && all[i - 1].end < all[i].start;
        alignment |= all[i].start | all[i].end;
    }

    part_open(part, elf, stretches, FUNCTIONS_A_BLOCK, alignment);
    GByteArray *bytes = part->writer.bytes;
    TABLE_SET_FIELD(&part->writer, 0, unspool_packed_part, side, bytes->len);
    texts_compress(texts, bytes);
    for (guint i = 0; i < functions->len; i++) {
        if (i > 0 && part->address < all[i].start) {
            write_length(part, part->address, all[i].start);
            append_uleb(bytes, 0);
        }
        write_length(part, all[i].start, all[i].end);
        texts_write(texts, debug_info_name(info, all[i].symbol), bytes);
    }
}
