#include "engine.h"

#include "../core/hash.h"
#include "fail.h"
#include "memory.h"

static GSList *engines;

void engine_register(const struct engine *engine)
{
    engines = g_slist_prepend(engines, (gpointer)engine);
}

const struct engine *engine_load(const struct elf_file *elf)
{
    for (GSList *each = engines; each; each = each->next) {
        const struct engine *engine = each->data;
        if (engine->matches(elf)) {
            memory_load_elf(elf);
            return engine;
        }
    }
    fail("%s is for another architecture (ELF machine %u, %u-bit, %s-endian); name firmware for "
         "ARM, AArch64, MIPS, x86_64 or IA-64",
         elf->path, elf->machine, 8 * elf->word_size, elf->is_big_endian ? "big" : "little");
}

uint32_t packed_image_id(const struct elf_file *elf)
{
    const struct elf_symbol *table = elf_file_symbol(elf, "unspool_table");
    uint32_t id = UNSPOOL_HASH_START;
    for (guint i = 0; i < elf->sections->len; i++) {
        const struct elf_section *section = &g_array_index(elf->sections, struct elf_section, i);
        if (!section->is_code)
            continue;
        id = unspool_hash(id, (uint32_t)section->address);
        for (uint64_t at = 0; at < section->size; at++) {
            if (!table || section->address + at - table->address >= table->size)
                id = unspool_hash(id, section->bytes[at]);
        }
    }
    return id;
}
