/* The rule of every instruction of an image, while `pack` works it out. */
#ifndef TOOLS_CODE_MAP_H
#define TOOLS_CODE_MAP_H

#include "../../core/rule.h"
#include "../elf_file.h"

/* A rule that no longer refers to its table; or the reason why there is none. */
struct whole_rule {
    uint32_t stop;
    uint32_t interrupts;
    unspool_place cfa;
    unspool_place place[UNSPOOL_RESTORED_COLUMNS];
};

/* Equal rules have one number. These two always exist. */
enum {
    RULE_UNDESCRIBED,
    RULE_NOT_CODE
};

#define GRANULE ((unspool_word)1 << UNSPOOL_CODE_ALIGN_BITS)

/* Code without a large hole in it. */
struct stretch {
    unspool_word start, size;
    uint32_t *rule_numbers; /* for each granule */
};

struct code_map {
    GArray *stretches;       /* struct stretch, by address */
    GPtrArray *rules;        /* struct whole_rule *, by number */
    GHashTable *numbers;     /* of the rules */
    bool keeps_every_column; /* and not only those that a backtrace needs */
};

/* Finds the ELF's code, all of it RULE_UNDESCRIBED. */
struct code_map *code_map_new(const struct elf_file *elf);
void code_map_free(struct code_map *map);

uint32_t code_map_number(struct code_map *map, const struct whole_rule *rule);

/* The same for a decoder's result. Its expressions are read from the memory that is loaded. */
uint32_t code_map_number_decoded(struct code_map *map, enum unspool_stop stop,
                                 const struct unspool_rule *rule);

/* NULL outside the code. */
const struct stretch *code_map_stretch(const struct code_map *map, unspool_word address);

const struct whole_rule *code_map_rule(const struct code_map *map, unspool_word address);

/* The rule numbers of [start, start + size), or NULL unless one stretch holds it all. */
uint32_t *code_map_numbers(const struct code_map *map, unspool_word start, unspool_word size);

/* Gives a rule to those instructions of [start, end) that have none yet. */
void code_map_describe(struct code_map *map, unspool_word start, unspool_word end, uint32_t number);

#endif
