/* The language-specific data that GCC and clang emit for C and C++ (Itanium C++ ABI, section 7.2 of
 * the exception handling chapter): which calls have a landing pad, and what each pad catches. It
 * names the code to jump to, so it is trusted as code is. */
#ifndef UNSPOOL_LSDA_H
#define UNSPOOL_LSDA_H

#include "cfi.h"
#include "procedure.h"

struct unspool_call_site {
    unspool_word pad;    /* 0 if the call has nothing to do with exceptions */
    unspool_word action; /* the record of the next clause; 0 if there is none */
    unspool_word types, data_base;
    unsigned type_encoding;
};

struct unspool_clause {
    /* What the pad is told: above 0 for a catch, 0 for a cleanup, below for a throw(...) list. */
    unspool_signed selector;
    unspool_word type; /* a catch's std::type_info; 0 for catch (...) */
};

/* False if the table lacks the call at `address`, which C++ takes to mean that it must not throw.
 */
bool unspool_find_call_site(const struct unspool_procedure *procedure, unspool_word address,
                            struct unspool_call_site *site);

/* Reads the clause at `site->action`, and moves that on. */
struct unspool_clause unspool_next_clause(struct unspool_call_site *site);

/* The pointer at `*at`, which moves past it. Unlike in CFI, an encoded 0 stays 0. */
unspool_word unspool_read_eh_pointer(unspool_word *at, unsigned encoding, unspool_word data_base,
                                     unspool_word function);

/* Sets the personality routine and its data, for a function that starts at `procedure->start`.
 * `data` is its FDE's. */
void unspool_cfi_procedure(const struct unspool_cie *cie, unspool_word data,
                           struct unspool_procedure *procedure);

#endif
