/* What an unwind table says about a whole function. */
#ifndef UNSPOOL_PROCEDURE_H
#define UNSPOOL_PROCEDURE_H

#include "arch.h"

struct unspool_procedure {
    unspool_word start, end;
    unspool_word personality; /* a function pointer; 0 if there is none */
    unspool_word lsda;        /* the personality routine's data; 0 if there is none */
    unspool_word info;        /* the table's own record of the function; 0 if there is none */
    unspool_word data_base;   /* what DW_EH_PE_datarel counts from: gp, where there is one */
};

#endif
