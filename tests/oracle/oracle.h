/* The oracle runs firmware twice under QEMU. The first run logs the registers before every
 * instruction, from which a shadow call stack is kept. The second stops at the first visit to each
 * instruction to read the stack, and the library's traces from there are compared with the shadow.
 *
 * All that it knows of a processor comes in a plan, which oracle.py writes. */
#ifndef ORACLE_H
#define ORACLE_H

#include <glib.h>

#include "../../core/frame.h"

struct registers {
    unspool_word column[UNSPOOL_COLUMNS];
};

/* A caller on the shadow stack. */
struct caller {
    const struct caller *next;
    unspool_word pc;      /* the return address, or where an interrupt struck */
    unspool_word resumed; /* where the callee really returned to */
    struct registers at;  /* as they were at the call */
    bool interrupted;
    bool is_local; /* a call within a function, which a trace may leave out */
    unspool_word helper_end, helper_start; /* of a callee that returns to somewhere else */
};

/* The first visit to an instruction. */
struct point {
    struct registers at;
    const struct caller *callers;
    bool in_delay_slot; /* the processor reports it as the branch before, the previous point */
};

/* The value of `key` in the plan, which must be there. */
uint64_t plan_number(const char *key);
GStrv plan_list(const char *key);

/* Starts QEMU with more arguments, and with `shared` as its descriptor 3. */
GPid start_qemu(const char *const *arguments, int shared);
void stop_qemu(GPid qemu);

/* Each `struct point`, in the order of execution; and the count of all instructions. */
GArray *record_points(uint64_t *instructions);

/* With the plan's "stacks": prints each distinct shadow stack of the run, whatever the visit. */
void print_stacks(void);

/* The second run. */
void debugger_start(void);
void debugger_run_to(unspool_word address);
void debugger_read(unspool_word address, uint8_t *bytes, size_t size);
void debugger_stop(void);

#endif
