/* What one architecture's build offers the command. */
#include <elf.h>
#include <string.h>

#include "../../core/reader.h"
#include "../../core/snapshot.h"
#include "../engine.h"
#include "handlers.h"
#include "regions.h"
#include "sources.h"

#if UNSPOOL_ARM32
#define MACHINE EM_ARM
#elif UNSPOOL_AARCH64
#define MACHINE EM_AARCH64
#elif UNSPOOL_MIPS
#define MACHINE EM_MIPS
#elif UNSPOOL_X86_64
#define MACHINE EM_X86_64
#elif UNSPOOL_IA64
#define MACHINE EM_IA_64
#endif

#define READER_OF(format) G_PASTE(G_PASTE(unspool_, format), _reader)
extern const struct unspool_reader READER_OF(UNSPOOL_NATIVE_FORMAT);

static bool matches(const struct elf_file *elf)
{
    return elf->machine == MACHINE && elf->word_size == UNSPOOL_WORD &&
           elf->is_big_endian == UNSPOOL_BIG_ENDIAN && elf->is_cortex_m == UNSPOOL_HARDWARE_FRAMES;
}

static void pack_rules(const struct elf_file *elf, struct table_writer *table,
                       struct pack_summary *summary)
{
#if UNSPOOL_IA64 /* whose packed table holds only names and lines */
    (void)elf, (void)table, (void)summary;
#else
    struct code_map *map = code_map_new(elf);
    describe_code(map, elf, summary);
    write_handlers(map, elf, table, summary);
    write_regions(map, table, summary);
    code_map_free(map);
#endif
}

static bool identify(const struct elf_file *elf, const char *format, uint64_t *base, uint32_t *id)
{
    /* From the code and not from the table, so that the ELF need not be the packed copy. */
    if (strcmp(format, "packed") == 0 || strcmp(format, "none") == 0) {
        *base = unspool_snapshot.packed;
        *id = format[0] == 'p' ? packed_image_id(elf) : 0;
        return *base != 0;
    }
    const struct unspool_reader *readers[] = {&READER_OF(UNSPOOL_NATIVE_FORMAT),
                                              &unspool_eh_frame_reader};
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        struct unspool_identity identity;
        readers[i]->identify(&identity);
        *base = identity.base;
        *id = identity.id;
        if (strcmp(format, identity.format) == 0)
            return true;
    }
    return false;
}

static uint32_t hash_code(uint32_t id, uint64_t address)
{
    return unspool_hash_code(id, (unspool_word)address);
}

static const char *stop_text(unsigned stop)
{
    return unspool_stop_text((enum unspool_stop)stop);
}

__attribute__((constructor)) static void register_engine(void)
{
    static const struct engine engine = {matches,   pack_rules, identify,
                                         hash_code, stop_text,  measure_coverage};
    engine_register(&engine);
}
