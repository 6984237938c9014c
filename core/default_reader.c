/* The linker's own table, for firmware that names no other. */
#include "arch.h"

#ifndef UNSPOOL_SNAPSHOT
#define DEFAULT_READER(format) UNSPOOL_READER_AS_(format, __attribute__((weak)))

extern const struct unspool_reader unspool_exidx_reader;
extern const struct unspool_examiner unspool_exidx_examiner;
unspool_tracer unspool_exidx_trace;

DEFAULT_READER(UNSPOOL_NATIVE_FORMAT);
#endif
