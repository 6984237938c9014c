/* The standard calls that give names, from `unspool pack --names`. */
#include "../include/execinfo.h"
#include "line.h"
#include "reader.h"

#ifndef UNSPOOL_SNAPSHOT
void backtrace_symbols_fd(void *const *buffer, int size, int file)
{
    (void)file;
    const struct unspool_reader *reader = unspool_chosen_reader;
    struct unspool_line line;
    unspool_line_open(&line);
    for (int i = 0; i < size; i++) {
        unspool_word pc = (unspool_word)buffer[i];
        unspool_line_print(&line, "%a", pc);
        if (reader->describe)
            reader->describe(&line, unspool_arch_code_address(pc),
                             unspool_lookup_address(pc, false), UNSPOOL_OUTERMOST);
        unspool_line_end(&line);
    }
}
#endif
