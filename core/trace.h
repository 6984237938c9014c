/* unspool_backtrace(). Its entry, in assembly, builds a struct unspool_trace with a short frame and
 * calls the chosen tracer. If that returns UNSPOOL_TRACE_AGAIN, the entry captures every preserved
 * register and calls unspool_trace_fully() with the same arguments. */
#ifndef UNSPOOL_TRACE_H
#define UNSPOOL_TRACE_H

#include "reader.h"

#define UNSPOOL_TRACE_AGAIN SIZE_MAX

struct unspool_trace {
    uintptr_t *pcs;
    size_t max;
    enum unspool_stop *why;
    struct unspool_frame frame;
};

size_t unspool_trace_fully(uintptr_t *pcs, size_t max, enum unspool_stop *why,
                           struct unspool_frame *frame);

/* The same from a frame that is already complete, and with any reader. */
size_t unspool_trace_from(const struct unspool_reader *reader, uintptr_t *pcs, size_t max,
                          enum unspool_stop *why, struct unspool_frame *frame);

/* Never reported: the full walk should take the trace again. */
#define UNSPOOL_RETRACE ((enum unspool_stop)30)

/* A backtrace checks no return address as it goes. This gives the reason for one that has stopped,
 * with `end` just after what it stored; or UNSPOOL_RETRACE if it may hold a false frame: it met
 * damage, or came to a zero or to unknown code through an address that follows no call. */
enum unspool_stop unspool_trace_review(enum unspool_stop stop, const struct unspool_trace *trace,
                                       const uintptr_t *end);

#endif
