/* Follows machine code without running it, to learn where the caller's registers are.
 *
 * A flow holds each register as a place in terms of the registers at a starting point. There are
 * two ways to draw a rule from it:
 *
 *     ahead    start at the address in question, and go on to a return, or to where a rule is known
 *     behind   start where a rule is known, such as a function's entry, and go on to the address
 *
 * An instruction set's decoder moves a flow over one instruction with the operations below. It
 * assumes what compilers do: that only stores through sp or a frame pointer reach saved registers,
 * and that every path to an instruction has the same frame. */
#ifndef UNSPOOL_FLOW_H
#define UNSPOOL_FLOW_H

#include "rule.h"

/* Values are places, with these two bases besides the columns. */
enum {
    UNSPOOL_FLOW_UNKNOWN = UNSPOOL_UNDEFINED,
    UNSPOOL_FLOW_NUMBER = UNSPOOL_FROM_CFA
};

/* Where a register was stored, and what it held. */
struct unspool_flow_slot {
    unspool_place address, value;
};

struct unspool_flow {
    unspool_word pc;        /* the next instruction, with any mode bit */
    unspool_word low, high; /* the code that may be read */
    unspool_place floor;    /* from here up, the stack is as it was at the start; or unknown */
    uint16_t choices;       /* whether to take the forks to come, from bit 0 up */
    uint8_t forks;          /* how many were met, up to 255 */
    uint8_t assumed;        /* 1 + a condition that the previous instruction took to be true */
    uint8_t mode;           /* the decoder's own */
    uint8_t columns;        /* those from UNSPOOL_LR up to here have a slot */
    unspool_place value[UNSPOOL_COLUMNS];
    struct unspool_flow_slot slot[];
};

#define UNSPOOL_FLOW_BYTES(columns)                                                                \
    (sizeof(struct unspool_flow) + ((columns)-UNSPOOL_LR) * sizeof(struct unspool_flow_slot))

/* What an instruction did with control. */
enum unspool_transfer {
    UNSPOOL_GOES_ON,
    UNSPOOL_JUMPS,
    UNSPOOL_CALLS,      /* pc is the return address */
    UNSPOOL_RETURNS,    /* to value[UNSPOOL_PC] */
    UNSPOOL_TAIL_CALLS, /* to somewhere unknown */
    UNSPOOL_SWITCHES,   /* through a table; pc is one of its cases */
    UNSPOOL_ESCAPES,    /* to value[UNSPOOL_PC], which may be a switch, a tail call or a return */
    UNSPOOL_TRAPS,
    UNSPOOL_UNDECODED
};

/* What the analysis of whole functions needs to know of an instruction besides. */
struct unspool_decoded {
    unspool_word callee; /* of a direct call, else 0 */
    uint8_t size;        /* with any delay slot */
    uint8_t delay;       /* the size of that slot */
    uint8_t floats; /* how many 64-bit floating-point registers it stores, from `floats_at` up */
    uint8_t float_numbers[16];
    unspool_place floats_at;
};

/* Field by field: for the whole struct the compiler calls memset(), which firmware need not have.
 */
UNSPOOL_INLINE void unspool_begin_decoded(struct unspool_decoded *decoded, unsigned size)
{
    decoded->callee = 0;
    decoded->size = (uint8_t)size;
    decoded->delay = decoded->floats = 0;
    decoded->floats_at = 0;
}

UNSPOOL_INLINE void unspool_note_float(struct unspool_decoded *decoded, unsigned number,
                                       unspool_place first_address)
{
    if (decoded->floats < sizeof decoded->float_numbers)
        decoded->float_numbers[decoded->floats++] = (uint8_t)number;
    decoded->floats_at = first_address;
}

/* Moves `flow` over the instruction at its pc. `decoded` may be NULL. */
typedef enum unspool_transfer unspool_decoder(struct unspool_flow *flow,
                                              struct unspool_decoded *decoded);

/* ---- For decoders. A column that does not exist reads as unknown, and ignores writes. ---- */

UNSPOOL_INLINE bool unspool_flow_can_read(const struct unspool_flow *flow, unspool_word address,
                                          unsigned size)
{
    return address >= flow->low && address < flow->high && flow->high - address >= size;
}

UNSPOOL_INLINE unspool_place unspool_flow_get(const struct unspool_flow *flow, unsigned column)
{
    return column < UNSPOOL_COLUMNS ? flow->value[column] : UNSPOOL_FLOW_UNKNOWN;
}

UNSPOOL_INLINE bool unspool_flow_is_number(unspool_place value)
{
    return (uint8_t)value == UNSPOOL_FLOW_NUMBER;
}

unspool_place unspool_flow_offset(unspool_place value, unspool_word offset);
unspool_place unspool_flow_sum(unspool_place left, unspool_place right, bool subtract);

UNSPOOL_INLINE unspool_place unspool_flow_number(unspool_word number)
{
    return unspool_flow_offset(UNSPOOL_FLOW_NUMBER, number);
}

void unspool_flow_set(struct unspool_flow *flow, unsigned column, unspool_place value);

/* These move whole words. A load gives the value, which is meant for `column`. */
unspool_place unspool_flow_load(const struct unspool_flow *flow, unspool_place address,
                                unsigned column);
void unspool_flow_store(struct unspool_flow *flow, unspool_place address, unsigned column);

/* Takes the next of `choices`. */
bool unspool_flow_fork(struct unspool_flow *flow);

/* ---- For analyses ---- */

/* Starts to look ahead from `pc`. `columns`, `low`, `high` and `choices` are the caller's to set.
 */
void unspool_flow_start(struct unspool_flow *flow, unspool_word pc);

/* Forgets the registers that a callee need not preserve. */
void unspool_flow_pass_call(struct unspool_flow *flow);

/* Turns `rule`, which holds where the flow has come to, into the rule at its start. */
bool unspool_flow_pull_back(const struct unspool_flow *flow, struct unspool_rule *rule);

/* The rule at the start of a flow that has returned. */
bool unspool_flow_returned(const struct unspool_flow *flow, struct unspool_rule *rule);

/* Starts from `pc`, where `rule` holds; NULL for a function's entry. Values are then in terms of
 * the caller's registers: sp stands for the CFA and lr for the return address. */
bool unspool_flow_start_behind(struct unspool_flow *flow, unspool_word pc,
                               const struct unspool_rule *rule);

/* The rule where such a flow has come to, based on the column `base` if that is possible. */
bool unspool_flow_rule(const struct unspool_flow *flow, unsigned base, struct unspool_rule *rule);

/* Whether such a flow proves that `cfa` is the frame's base. */
UNSPOOL_INLINE bool unspool_flow_proves_cfa(const struct unspool_flow *flow, unspool_place cfa)
{
    unspool_place base = unspool_flow_get(flow, (uint8_t)cfa - (unsigned)UNSPOOL_FROM_COLUMN);
    return unspool_flow_offset(base, unspool_place_offset(cfa)) ==
           unspool_column_place(UNSPOOL_SP, 0);
}

/* Where such a flow has the caller's `column`, as a place of a rule. */
unspool_place unspool_flow_locate(const struct unspool_flow *flow, unsigned column);

#endif
