/* The sizes of IA-64's fixed pools. Override them with -D when building the library. */
#ifndef UNSPOOL_IA64_CONFIG_H
#define UNSPOOL_IA64_CONFIG_H

/* The regions of one function that are in force or labelled at once; at most 63. GCC needs 2. */
#ifndef UNSPOOL_IA64_REGIONS
#define UNSPOOL_IA64_REGIONS 40
#endif

/* The labels of one function. Consecutive labels of one state count once, so GCC needs 1. */
#ifndef UNSPOOL_IA64_LABELS
#define UNSPOOL_IA64_LABELS 8
#endif

/* The function descriptors that the library can make. */
#ifndef UNSPOOL_IA64_DESCRIPTORS
#define UNSPOOL_IA64_DESCRIPTORS 128
#endif

#endif
