/* The reports that firmware asks for. Each entry, in assembly, captures its caller's registers and
 * passes them after its own three arguments. */
#include "report.h"

#ifndef UNSPOOL_SNAPSHOT
enum {
    MAX_NESTED_PANICS = 2
};

static volatile unsigned panics;

void unspool_panic_open(struct unspool_line *line)
{
    /* If the port's write itself faults, each report would start another. */
    unsigned depth = ++panics;
    if (depth > MAX_NESTED_PANICS)
        unspool_panic_halt();
    if (depth > 1)
        unspool_port_write("\n", 1);
    unspool_report_open(line);
}

void unspool_panic_halt(void)
{
    if (panics <= MAX_NESTED_PANICS + 1)
        unspool_port_halt();
    for (;;)
        continue;
}

static void finish(struct unspool_line *line, struct unspool_frame *caller)
{
    unspool_frame_at_call(caller, UNSPOOL_COLUMNS);
    unspool_report_end_headline(line);
    unspool_report_trace(line, caller, UNSPOOL_OK);
}

UNSPOOL_FROM_ASSEMBLY void unspool_print_backtrace_from(unspool_word unused0, unspool_word unused1,
                                                        unspool_word unused2,
                                                        struct unspool_frame *caller)
{
    (void)unused0, (void)unused1, (void)unused2;
    struct unspool_line line;
    unspool_report_open(&line);
    unspool_line_print(&line, "backtrace");
    finish(&line, caller);
}

UNSPOOL_FROM_ASSEMBLY void unspool_panic_from(const char *message, unspool_word unused1,
                                              unspool_word unused2, struct unspool_frame *caller)
{
    (void)unused1, (void)unused2;
    struct unspool_line line;
    unspool_panic_open(&line);
    unspool_line_print(&line, "panic: %s", message);
    finish(&line, caller);
    unspool_panic_halt();
}

UNSPOOL_FROM_ASSEMBLY void unspool_assert_failed_from(const char *expression, const char *file,
                                                      int number, struct unspool_frame *caller)
{
    struct unspool_line line;
    unspool_panic_open(&line);
    unspool_line_print(&line, "assertion \"%s\" failed at %s:%u", expression, file,
                       (unsigned)number);
    finish(&line, caller);
    unspool_panic_halt();
}
#endif
