/* A report: a headline, perhaps registers, the image's identity, the frames, and why they end. */
#ifndef UNSPOOL_REPORT_H
#define UNSPOOL_REPORT_H

#include "frame.h"
#include "line.h"

/* Starts the headline; the caller prints the cause. */
void unspool_report_open(struct unspool_line *line);

/* Adds the task's name, and ends the headline. */
void unspool_report_end_headline(struct unspool_line *line);

/* Prints `count` registers. `names` holds a name for each, separated by spaces. */
void unspool_report_registers(struct unspool_line *line, const char *names,
                              const unspool_word *values, unsigned count);

/* Prints the rest: the walk from `frame`; or, if `stop` gives a reason, that there is none. */
void unspool_report_trace(struct unspool_line *line, struct unspool_frame *frame,
                          enum unspool_stop stop);

/* For a report that ends in a halt: unspool_report_open(), unless reports keep failing. */
void unspool_panic_open(struct unspool_line *line);
__attribute__((noreturn)) void unspool_panic_halt(void);

#endif
