/* The reports of the exception runtime. */
#include "../report.h"
#include "cxx.h"

enum {
    WHAT = 2 /* among std::exception's virtual functions */
};

extern const struct unspool_type std_exception UNSPOOL_FROM_LIBSTDCXX("_ZTISt9exception");
extern void call_terminate_handler(unspool_handler *handler)
    UNSPOOL_FROM_LIBSTDCXX("_ZN10__cxxabiv111__terminateEPFvvE");

/* libstdc++'s own variable, so std::set_terminate() works on it. The runtime's only .data. */
UNSPOOL_ABI unspool_handler *unspool_terminate_handler = unspool_report_termination;

UNSPOOL_FROM_ASSEMBLY void unspool_terminate(void)
{
    /* libstdc++'s guards against a handler that throws; it is there if anything could catch. */
    if (call_terminate_handler)
        call_terminate_handler(unspool_terminate_handler);
    else
        unspool_terminate_handler();
    unspool_eh_panic("the terminate handler returned", 0, 0);
}

__attribute__((noreturn)) static void finish(struct unspool_line *line,
                                             struct unspool_cursor *cursor)
{
    unspool_cursor_at_call(cursor);
    unspool_report_end_headline(line);
    unspool_report_trace(line, &cursor->frame, UNSPOOL_OK);
    unspool_panic_halt();
}

UNSPOOL_FROM_ASSEMBLY void unspool_eh_panic_from(const char *format, unsigned first,
                                                 unsigned second, struct unspool_cursor *caller)
{
    struct unspool_line line;
    unspool_panic_open(&line);
    unspool_line_print(&line, format, first, second);
    finish(&line, caller);
}

static void describe(struct unspool_line *line, struct unspool_exception *exception)
{
    if (!unspool_is_cxx(exception)) {
        unspool_line_print(line, "of another language");
        return;
    }
    void *object = unspool_thrown_object(exception);
    const struct unspool_type *type = unspool_slot_of(object)->exception.type;
    unspool_print_type_name(line, type->name);
    if (&std_exception && unspool_type_catches(&std_exception, type, &object))
        unspool_line_print(line, ": \"%s\"",
                           ((const char *(*)(void *))UNSPOOL_VIRTUAL(object, WHAT))(object));
}

static void explain(struct unspool_line *line, unspool_word outcome)
{
    if (outcome == UNSPOOL_MET_NOEXCEPT)
        unspool_line_print(line, ", leaving a noexcept function");
    else if (outcome == UNSPOOL_MET_INTERRUPT)
        unspool_line_print(line, ", leaving an interrupt handler");
    else if (outcome == UNSPOOL_PERSONALITY_FAILED)
        unspool_line_print(line, ", refused by a personality routine");
    else if (outcome != UNSPOOL_PLANTED)
        unspool_line_print(line, ", search stopped: %s",
                           unspool_stop_text((enum unspool_stop)outcome));
}

void unspool_report_termination_at(struct unspool_cursor *cursor)
{
    struct unspool_cxx_exception *caught = unspool_exception_state()->caught;
    struct unspool_line line;
    unspool_panic_open(&line);
    if (!caught) {
        unspool_line_print(&line, "terminate without an exception");
    } else if (unspool_search_failed(&caught->base)) {
        unspool_line_print(&line, "uncaught exception ");
        describe(&line, &caught->base);
        explain(&line, caught->base.outcome);
    } else {
        unspool_line_print(&line, "terminate with exception ");
        describe(&line, &caught->base);
    }
    finish(&line, cursor);
}

UNSPOOL_FROM_ASSEMBLY void unspool_report_termination_from(unspool_word unused0,
                                                           unspool_word unused1,
                                                           unspool_word unused2,
                                                           struct unspool_cursor *caller)
{
    (void)unused0, (void)unused1, (void)unused2;
    unspool_report_termination_at(caller);
}
