/* A frame's registers by their numbers. */
#ifndef UNSPOOL_IA64_REGISTERS_H
#define UNSPOOL_IA64_REGISTERS_H

#include "register_stack.h"

enum {
    UNSPOOL_IA64_GP_NUMBER = 1,
    UNSPOOL_IA64_SP_NUMBER = 12,
    UNSPOOL_IA64_IPSR_SLOT_SHIFT = 41
};

enum unspool_stop unspool_ia64_read_gr(const struct unspool_frame *frame, unsigned number,
                                       struct unspool_ia64_value *value);
enum unspool_stop unspool_ia64_read_br(const struct unspool_frame *frame, unsigned number,
                                       unspool_word *value);

/* The address of the register's spilled image, which can be read. */
enum unspool_stop unspool_ia64_find_fr(const struct unspool_frame *frame, unsigned number,
                                       unspool_word *address);

/* A word of an interrupted frame's struct unspool_ia64_context. */
enum unspool_stop unspool_ia64_read_scratch(const struct unspool_frame *frame, unsigned word,
                                            unspool_word *value);

/* Makes `frame` the one that `context`, which can be read, has saved. The stores stay. */
void unspool_ia64_enter_context(struct unspool_frame *frame, unspool_word context);

#endif
