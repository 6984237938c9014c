#include "memory.h"

#include <string.h>

struct mapping {
    uint64_t address, size;
    const uint8_t *bytes;
};

struct unspool_snapshot unspool_snapshot;
static GArray *mappings;
static struct mapping recent;

void memory_clear(void)
{
    if (!mappings)
        mappings = g_array_new(FALSE, FALSE, sizeof(struct mapping));
    g_array_set_size(mappings, 0);
    recent = (struct mapping){0};
    unspool_snapshot = (struct unspool_snapshot){0};
}

void memory_map(uint64_t address, const uint8_t *bytes, uint64_t size)
{
    struct mapping mapping = {address, size, bytes};
    g_array_append_val(mappings, mapping);
}

void memory_load_elf(const struct elf_file *elf)
{
    memory_clear();
    for (guint i = 0; i < elf->sections->len; i++) {
        const struct elf_section *section = &g_array_index(elf->sections, struct elf_section, i);
        if (section->bytes)
            memory_map(section->address, section->bytes, section->size);
    }

    const struct elf_section *header = elf_file_section(elf, ".eh_frame_hdr");
    const struct elf_symbol *start = elf_file_symbol(elf, "__exidx_start");
    const struct elf_symbol *end = elf_file_symbol(elf, "__exidx_end");
    const struct elf_section *exidx = elf_file_section(elf, ".ARM.exidx");
    const struct elf_symbol *packed = elf_file_symbol(elf, "unspool_table");
    unspool_snapshot.eh_frame_hdr = header ? header->address : 0;
    if (start && end && start->address % 4 == 0 &&
        elf_file_bytes(elf, start->address, end->address - start->address)) {
        unspool_snapshot.exidx_start = start->address;
        unspool_snapshot.exidx_end = end->address;
    } else if (exidx && exidx->bytes && exidx->address % 4 == 0) {
        unspool_snapshot.exidx_start = exidx->address;
        unspool_snapshot.exidx_end = exidx->address + exidx->size;
    }
    const struct elf_symbol *anchor = elf_file_symbol(elf, "unspool_ia64_anchor");
    if (anchor && anchor->address % 8 == 0)
        unspool_snapshot.special[0] = anchor->address;
    if (packed && packed->address % 8 == 0 && elf_file_bytes(elf, packed->address, packed->size)) {
        unspool_snapshot.packed = packed->address;
        unspool_snapshot.packed_room = packed->size;
    }
}

static bool holds(const struct mapping *mapping, uint64_t address, size_t size)
{
    uint64_t offset = address - mapping->address;
    return offset < mapping->size && size <= mapping->size - offset;
}

static bool find(uint64_t address, size_t size)
{
    for (guint i = 0; i < mappings->len; i++) {
        if (holds(&g_array_index(mappings, struct mapping, i), address, size)) {
            recent = g_array_index(mappings, struct mapping, i);
            return true;
        }
    }
    return false;
}

const uint8_t *unspool_snapshot_bytes(uint64_t address, size_t size)
{
    if (G_LIKELY(holds(&recent, address, size)) || find(address, size))
        return recent.bytes + (address - recent.address);
    static uint8_t pieces[8];
    for (size_t i = 0; i < size; i++)
        pieces[i] = find(address + i, 1) ? recent.bytes[address + i - recent.address] : 0;
    return pieces;
}
