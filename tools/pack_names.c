/* Each stretch is its length and its function's name, which is empty for a gap. */
#include "pack_parts.h"

enum {
    STRETCHES_A_BLOCK = 4
};

static void write_length(struct part *part, guint number, uint64_t start, uint64_t end)
{
    if (number % STRETCHES_A_BLOCK == 0)
        part_add_block(part, start);
    append_number(part->body, (end - start) >> part->shift);
    part->address = end;
}

void write_names(struct part *part, const struct elf_file *elf, struct debug_info *info,
                 struct texts *texts)
{
    const GArray *functions = debug_info_functions(info);
    const struct debug_function *all = (const struct debug_function *)functions->data;
    uint64_t alignment = 0;
    for (guint i = 0; i < functions->len; i++) {
        texts_add(texts, debug_info_name(info, all[i].symbol));
        alignment |= all[i].start | all[i].end;
    }

    part_open(part, elf, alignment);
    texts_compress(texts, part->body);
    for (guint i = 0, stretches = 0; i < functions->len; i++) {
        if (i > 0 && part->address < all[i].start) {
            write_length(part, stretches++, part->address, all[i].start);
            append_number(part->body, 0);
        }
        write_length(part, stretches++, all[i].start, all[i].end);
        texts_write(texts, debug_info_name(info, all[i].symbol), part->body);
    }
}
