/* Works out ahead of time what a throw does at each return address. */
#ifndef TOOLS_CALL_SITES_H
#define TOOLS_CALL_SITES_H

#include "../../core/handlers_format.h"
#include "../../core/shape.h"
#include "code_map.h"

struct call_site {
    unspool_word return_address;
    struct unspool_shape shape; /* its depth is 0 if the frame needs its whole rule */
    bool lands;
    unspool_word pad; /* 0 if the personality routine has to be asked */
    GArray *catches;  /* struct unspool_catch, with its end; NULL if the pad only cleans up */
};

/* struct call_site, by address: every return address in the stretch, and as a site without a shape,
 * every function that an RTOS could plant as one. Sets `map->keeps_every_column` if one needs it.
 */
GArray *find_call_sites(struct code_map *map, const struct stretch *stretch,
                        const struct elf_file *elf, const GArray *procedures);

#endif
