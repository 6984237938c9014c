/* Follows every path through one function, to the state of the registers at each instruction. */
#ifndef TOOLS_PATHS_H
#define TOOLS_PATHS_H

#include "../../core/flow.h"
#include "functions.h"

/* A flow with a slot for every column. */
union whole_flow {
    struct unspool_flow flow;
    char room[UNSPOOL_FLOW_BYTES(UNSPOOL_COLUMNS)];
};

/* What holds before one instruction, on all paths to it. Within a run of conditional instructions
 * there is a state for each outcome of the condition. */
struct state {
    unspool_word address;
    unspool_word after_call; /* the return address, if the path came straight on from a call */
    uint32_t sibling;        /* 1 + the index of another state at this address, or 0 */
    struct unspool_decoded decoded;
    bool is_call, is_waiting;
    union whole_flow at;
};

struct paths {
    struct code_map *map;
    struct functions *functions;
    struct function *function;
    GArray *states;         /* struct state */
    GHashTable *by_address; /* 1 + the index of a state */
    GArray *idle;           /* struct span: data and padding */

    /* The rest is private. */
    GArray *waiting, *returning; /* indexes; those after calls wait longest */
    GArray *escapes;             /* union whole_flow: the frames at jumps to unknown places */
    GArray *covered;             /* a bool for each granule of the function */
    GHashTable *never_returns;   /* return addresses */
    guint settled;               /* in a trial, the count of the states that must not change */
    unspool_place sp_at_calls;   /* 0 before the first; unknown if they differ */
    bool in_trial, confirmed, must_restart;
    enum gap obstacle;
};

struct span {
    unspool_word start, end;
    bool leads_on; /* it runs into the instruction at `end` */
};

struct paths *paths_new(struct code_map *map, struct functions *functions);
void paths_free(struct paths *paths);

/* Fills in `states` and `idle`; or, if it returns false, the function's gap. */
bool paths_follow(struct paths *paths, struct function *function);

/* The first state at `address`, or NULL. */
struct state *paths_state_at(const struct paths *paths, unspool_word address);

/* ---- Between paths.c and orphans.c ---- */

/* Starts `at` from the CFI at `address` if there is some, else as a function's entry. */
bool paths_start(const struct paths *paths, unspool_word address, union whole_flow *at);

void paths_spread(struct paths *paths, const union whole_flow *from);

/* Whether the code at `from` fits that frame. Nothing is kept but `confirmed`. */
bool paths_fits(struct paths *paths, const union whole_flow *from);

bool paths_frames_differ(const struct unspool_flow *one, const struct unspool_flow *other);
void paths_adopt_orphans(struct paths *paths);

#endif
