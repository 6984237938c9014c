/* A host program that looks up a list of names: with unspool_find_symbol(), or as a dynamic linker
 * does, in the .gnu.hash of one library after another. Prints nanoseconds a lookup.
 * Usage: find_symbol own|peer ROUNDS NAMES LIBRARY... */
#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include <unspool.h>

enum {
    MAX_LIBRARIES = 32,
    MAX_NAMES = 1 << 17
};

UNSPOOL_RAM({0, 0});
UNSPOOL_TABLE(4 << 20);

static struct library {
    uint32_t bucket_count, first_symbol, filter_mask, filter_shift;
    const uint64_t *filter;
    const uint32_t *buckets, *chains;
    const Elf64_Sym *symbols;
    const char *names;
} libraries[MAX_LIBRARIES], *libraries_end = libraries;

static char *map(const char *path)
{
    int descriptor = open(path, O_RDONLY);
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    char *bytes = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        abort();
    return bytes;
}

static void load(const char *path)
{
    const char *file = map(path);
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + ((const Elf64_Ehdr *)file)->e_shoff);
    const Elf64_Shdr *hash = sections;
    while (hash->sh_type != SHT_GNU_HASH)
        hash++;
    const uint32_t *words = (const uint32_t *)(file + hash->sh_offset);
    const uint32_t *buckets = words + 4 + 2 * words[2];
    const Elf64_Shdr *symbols = sections + hash->sh_link;
    *libraries_end++ = (struct library){words[0],
                                        words[1],
                                        words[2] - 1,
                                        words[3],
                                        (const uint64_t *)(words + 4),
                                        buckets,
                                        buckets + words[0],
                                        (const Elf64_Sym *)(file + symbols->sh_offset),
                                        file + sections[symbols->sh_link].sh_offset};
}

__attribute__((noipa)) static bool gnu_find_symbol(const char *name, uintptr_t *address)
{
    uint32_t hash = 5381;
    for (const char *at = name; *at; at++)
        hash = hash * 33 + (uint8_t)*at;
    for (const struct library *each = libraries; each < libraries_end; each++) {
        uint64_t word = each->filter[hash / 64 & each->filter_mask];
        if (!(word >> hash % 64 & word >> (hash >> each->filter_shift) % 64 & 1))
            continue;
        for (uint32_t index = each->buckets[hash % each->bucket_count]; index != 0; index++) {
            uint32_t link = each->chains[index - each->first_symbol];
            const Elf64_Sym *symbol = &each->symbols[index];
            if ((link ^ hash) <= 1 && strcmp(each->names + symbol->st_name, name) == 0) {
                *address = symbol->st_value;
                return true;
            }
            if (link & 1)
                break;
        }
    }
    return false;
}

static const char *names[MAX_NAMES];
static size_t count;

__attribute__((noipa)) static size_t look_up_all(bool (*find)(const char *, uintptr_t *))
{
    size_t found = 0;
    uintptr_t address;
    for (size_t i = 0; i < count; i++)
        found += find(names[i], &address);
    return found;
}

static double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

int main(int argc, char **argv)
{
    for (char *list = map(argv[3]); count < MAX_NAMES && strchr(list, '\n');)
        names[count++] = strsep(&list, "\n");
    for (int i = 4; i < argc; i++)
        load(argv[i]);

    double best = 1e18;
    size_t found = 0;
    for (int round = atoi(argv[2]); round > 0; round--) {
        double start = nanoseconds();
        found = look_up_all(strcmp(argv[1], "own") == 0 ? unspool_find_symbol : gnu_find_symbol);
        double time = nanoseconds() - start;
        best = time < best ? time : best;
    }
    printf("%zu %f\n", found, best / (double)count);
    return 0;
}
