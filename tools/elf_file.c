#include "elf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#include "arm_attributes.h"
#include "fail.h"

#define MAX_FILE_SIZE ((goffset)2 << 30)
#define MIPS_COMPRESSED_CODE 0x80 /* in st_other, for MIPS16 and microMIPS alike */

/* What elf_file_open() returns is never freed; this keeps leak checkers content. */
static GPtrArray *kept;

static G_NORETURN void fail_damaged(const struct elf_file *elf)
{
    fail("%s is truncated or damaged; copy or link it again", elf->path);
}

static bool file_holds(const struct elf_file *elf, uint64_t offset, uint64_t size)
{
    return offset <= elf->size && size <= elf->size - offset;
}

static gint by_section_address(gconstpointer left, gconstpointer right)
{
    const struct elf_section *a = left;
    const struct elf_section *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static gint by_symbol_address(gconstpointer left, gconstpointer right)
{
    const struct elf_symbol *a = left;
    const struct elf_symbol *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static void read_symbols(struct elf_file *elf, Elf_Scn *table, size_t names)
{
    Elf_Data *data = elf_getdata(table, NULL);
    GElf_Sym raw;
    for (int i = 1; data && gelf_getsym(data, i, &raw); i++) {
        unsigned type = GELF_ST_TYPE(raw.st_info);
        struct elf_symbol symbol = {
            .name = elf_strptr(elf->libelf, names, raw.st_name),
            .address = raw.st_value,
            .size = raw.st_size,
            .kind = type == STT_FUNC     ? ELF_FUNCTION
                    : type == STT_OBJECT ? ELF_OBJECT
                                         : ELF_LABEL,
            .is_global = GELF_ST_BIND(raw.st_info) != STB_LOCAL,
            .is_weak = GELF_ST_BIND(raw.st_info) == STB_WEAK,
        };
        if (!symbol.name || !*symbol.name || raw.st_shndx == SHN_UNDEF || type > STT_FUNC)
            continue;
        if (type == STT_NOTYPE && g_pattern_match_simple("$?*", symbol.name) &&
            (symbol.name[2] == '\0' || symbol.name[2] == '.'))
            symbol.kind = ELF_MAPPING;
        if (type == STT_FUNC && (elf->machine == EM_ARM || elf->machine == EM_MIPS)) {
            symbol.is_compressed = (symbol.address & 1) || (raw.st_other & MIPS_COMPRESSED_CODE);
            symbol.address &= ~(uint64_t)1;
        }
        g_array_append_val(elf->symbols, symbol);
    }
    g_array_sort(elf->symbols, by_symbol_address);
}

static const char *section_name(const struct elf_file *elf, Elf_Scn *section, GElf_Shdr *header)
{
    size_t names;
    if (!gelf_getshdr(section, header) || elf_getshdrstrndx(elf->libelf, &names) != 0 ||
        (header->sh_type != SHT_NOBITS && !file_holds(elf, header->sh_offset, header->sh_size)))
        fail_damaged(elf);
    const char *name = elf_strptr(elf->libelf, names, header->sh_name);
    return name ? name : "";
}

static void read_sections(struct elf_file *elf)
{
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf->libelf, each));) {
        GElf_Shdr header;
        struct elf_section section = {.name = section_name(elf, each, &header)};
        section.address = header.sh_addr;
        section.size = header.sh_size;
        section.bytes = header.sh_type == SHT_NOBITS ? NULL : elf->contents + header.sh_offset;
        section.is_code = section.bytes && (header.sh_flags & SHF_EXECINSTR);
        bool is_thread_bss = !section.bytes && (header.sh_flags & SHF_TLS);

        if (header.sh_type == SHT_SYMTAB)
            read_symbols(elf, each, header.sh_link);
        else if (elf->machine == EM_ARM && header.sh_type == SHT_ARM_ATTRIBUTES)
            elf->is_cortex_m = arm_attributes_say_cortex_m(section.bytes, section.size);
        else if ((header.sh_flags & SHF_ALLOC) && section.size > 0 && !is_thread_bss)
            g_array_append_val(elf->sections, section);
    }
    g_array_sort(elf->sections, by_section_address);
}

static char *map_file(struct elf_file *elf)
{
    GStatBuf status;
    if (g_stat(elf->path, &status) != 0)
        fail("cannot open %s: %s", elf->path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        fail("%s is not a regular file; name the firmware's ELF", elf->path);
    if (status.st_size > MAX_FILE_SIZE)
        fail("%s is larger than the limit of 2 GiB", elf->path);

    /* A private copy on write, since libelf converts some sections in place. */
    g_autoptr(GError) error = NULL;
    int descriptor = g_open(elf->path, O_RDONLY, 0);
    if (descriptor < 0)
        fail("cannot open %s: %s", elf->path, g_strerror(errno));
    GMappedFile *pristine = g_mapped_file_new_from_fd(descriptor, FALSE, &error);
    GMappedFile *copy = pristine ? g_mapped_file_new_from_fd(descriptor, TRUE, &error) : NULL;
    if (!copy)
        fail("cannot read %s: %s", elf->path, error->message);
    g_close(descriptor, NULL);
    g_ptr_array_add(kept, pristine);
    g_ptr_array_add(kept, copy);
    elf->contents = (const uint8_t *)g_mapped_file_get_contents(pristine);
    elf->size = g_mapped_file_get_length(pristine);
    return g_mapped_file_get_contents(copy);
}

struct elf_file *elf_file_open(const char *path)
{
    struct elf_file *elf = g_new0(struct elf_file, 1);
    if (!kept)
        kept = g_ptr_array_new();
    g_ptr_array_add(kept, elf);
    elf->path = path;
    char *image = map_file(elf);
    if (elf->size < SELFMAG || memcmp(elf->contents, ELFMAG, SELFMAG) != 0)
        fail("%s is not an ELF; name the linker's output, not a .bin or .hex made from it", path);

    GElf_Ehdr header;
    elf_version(EV_CURRENT);
    elf->libelf = elf_memory(image, elf->size);
    if (!elf->libelf || !gelf_getehdr(elf->libelf, &header) ||
        !file_holds(elf, header.e_shoff, (uint64_t)header.e_shnum * header.e_shentsize))
        fail_damaged(elf);
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        fail("%s is not linked; name the finished firmware, not an object file", path);

    elf->machine = header.e_machine;
    elf->flags = header.e_flags;
    elf->entry = header.e_entry;
    elf->word_size = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    elf->is_big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    elf->sections = g_array_new(FALSE, FALSE, sizeof(struct elf_section));
    elf->symbols = g_array_new(FALSE, FALSE, sizeof(struct elf_symbol));
    read_sections(elf);
    return elf;
}

const struct elf_symbol *elf_file_symbol(const struct elf_file *elf, const char *name)
{
    const struct elf_symbol *found = NULL;
    for (guint i = 0; i < elf->symbols->len && !(found && found->is_global); i++) {
        const struct elf_symbol *symbol = &g_array_index(elf->symbols, struct elf_symbol, i);
        if (strcmp(symbol->name, name) == 0)
            found = symbol;
    }
    return found;
}

const struct elf_section *elf_file_section(const struct elf_file *elf, const char *name)
{
    for (guint i = 0; i < elf->sections->len; i++) {
        const struct elf_section *section = &g_array_index(elf->sections, struct elf_section, i);
        if (strcmp(section->name, name) == 0)
            return section;
    }
    return NULL;
}

const struct elf_section *elf_file_section_at(const struct elf_file *elf, uint64_t address)
{
    for (guint i = 0; i < elf->sections->len; i++) {
        const struct elf_section *section = &g_array_index(elf->sections, struct elf_section, i);
        if (address - section->address < section->size)
            return section;
    }
    return NULL;
}

const uint8_t *elf_file_bytes(const struct elf_file *elf, uint64_t address, uint64_t size)
{
    const struct elf_section *section = elf_file_section_at(elf, address);
    if (!section || !section->bytes || size > section->size - (address - section->address))
        return NULL;
    return section->bytes + (address - section->address);
}

const uint8_t *elf_file_debug_section(const struct elf_file *elf, const char *name, size_t *size)
{
    g_autofree char *gnu_name = g_strconcat(".z", name + 1, NULL);
    size_t names = 0;
    elf_getshdrstrndx(elf->libelf, &names);
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf->libelf, each));) {
        GElf_Shdr header;
        const char *found =
            gelf_getshdr(each, &header) ? elf_strptr(elf->libelf, names, header.sh_name) : NULL;
        if (!found || (strcmp(found, name) != 0 && strcmp(found, gnu_name) != 0))
            continue;
        if (found[1] == 'z')
            elf_compress_gnu(each, 0, 0); /* fails harmlessly if libdw got there first */
        else if ((header.sh_flags & SHF_COMPRESSED) && elf_compress(each, 0, 0) < 0)
            fail("cannot decompress %s of %s (%s); link with --compress-debug-sections=zlib", name,
                 elf->path, elf_errmsg(-1));
        Elf_Data *data = elf_getdata(each, NULL);
        *size = data ? data->d_size : 0;
        return data ? data->d_buf : NULL;
    }
    return NULL;
}

void elf_file_replace(const struct elf_file *elf, const uint8_t *contents)
{
    /* Through any symbolic link, which a rename would otherwise replace. */
    g_autofree char *path = realpath(elf->path, NULL);
    g_autoptr(GError) error = NULL;
    GStatBuf status;
    if (!path || g_stat(path, &status) != 0)
        fail("cannot replace %s: %s", elf->path, g_strerror(errno));
    if (!g_file_set_contents_full(path, (const char *)contents, (gssize)elf->size,
                                  G_FILE_SET_CONTENTS_CONSISTENT, (int)(status.st_mode & 0777),
                                  &error))
        fail("cannot replace %s, which is unchanged: %s", elf->path, error->message);
    g_chmod(path, (int)(status.st_mode & 0777));
}
