/* Goes through the records of a section of CFI. */
#ifndef TOOLS_SOURCE_CFI_H
#define TOOLS_SOURCE_CFI_H

#include "../../core/cfi.h"
#include "../elf_file.h"

/* Empty if the ELF has no .eh_frame. */
struct unspool_cfi eh_frame_of(const struct elf_file *elf);

/* Reads the first good FDE from `*next` on, and returns its address; 0 if there is none. */
unspool_word next_fde(struct unspool_cfi *cfi, unspool_word *next, struct unspool_fde *fde);

#endif
