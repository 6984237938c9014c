/* Follows the lines of a log's reports, and checks that none is missing and that they come from the
 * ELF. It prints nothing. */
#ifndef TOOLS_REPORT_CHECK_H
#define TOOLS_REPORT_CHECK_H

#include "engine.h"
#include "report_line.h"

enum problem_kind {
    PROBLEM_DAMAGED,
    PROBLEM_LOST,
    PROBLEM_UNCHECKED,    /* nothing shows whether this is the right ELF */
    PROBLEM_CHANGED_CODE, /* the right ELF, but not the code that the device had in memory */
    PROBLEM_REFUSED       /* the wrong ELF, or a report of a later version */
};

struct problem {
    enum problem_kind kind;
    char message[200];
};

struct verdict {
    bool is_in_report, ends_report;
    bool may_decode; /* a frame */
    unsigned problem_count;
    struct problem problems[4];
};

struct report_check;

struct report_check *report_check_new(const struct elf_file *elf, const struct engine *engine);
void report_check_free(struct report_check *check);

bool report_check_is_open(const struct report_check *check);

/* Call before report_check_line(), and with NULL at the end of a log. If the open report cannot go
 * on with `next`, ends it and returns true. */
bool report_check_end_before(struct report_check *check, const struct report_line *next,
                             struct verdict *verdict);

void report_check_line(struct report_check *check, const struct report_line *line,
                       struct verdict *verdict);

/* The words for the number on a report's `frames` line. */
const char *report_check_stop_text(const struct report_check *check, unsigned stop);

#endif
