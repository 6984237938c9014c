/* The base ABI of exceptions: the Itanium C++ ABI's level I, or the EHABI's section 8. Firmware
 * uses its compiler's <unwind.h>; those differ in too many types to be implemented against. */
#ifndef UNSPOOL_EH_ABI_H
#define UNSPOOL_EH_ABI_H

#include "../../include/unspool_eh.h"
#include "../cursor.h"

/* Compilers emit calls of these late, where link-time optimisation does not see them. */
#define UNSPOOL_ABI __attribute__((used))

enum unspool_reason {
    UNSPOOL_URC_NO_REASON = 0,
    UNSPOOL_URC_FOREIGN_EXCEPTION_CAUGHT = 1,
    UNSPOOL_URC_END_OF_STACK = 5,
    UNSPOOL_URC_HANDLER_FOUND = 6,
    UNSPOOL_URC_INSTALL_CONTEXT = 7,
    UNSPOOL_URC_CONTINUE_UNWIND = 8,
#if UNSPOOL_EHABI
    UNSPOOL_URC_NO_HANDLER = 9,
    UNSPOOL_URC_FATAL_PHASE1_ERROR = 9,
    UNSPOOL_URC_FATAL_PHASE2_ERROR = 9
#else
    UNSPOOL_URC_NO_HANDLER = UNSPOOL_URC_END_OF_STACK,
    UNSPOOL_URC_FATAL_PHASE2_ERROR = 2,
    UNSPOOL_URC_FATAL_PHASE1_ERROR = 3
#endif
};

enum {
    UNSPOOL_UA_SEARCH_PHASE = 1,
    UNSPOOL_UA_CLEANUP_PHASE = 2,
    UNSPOOL_UA_HANDLER_FRAME = 4,
    UNSPOOL_UA_FORCE_UNWIND = 8,
    UNSPOOL_UA_END_OF_STACK = 16,
    UNSPOOL_UA_RESUMING = 32 /* our own: the frame's cleanup has just ended */
};

/* What a failed search leaves in `outcome`, besides an enum unspool_stop. */
enum {
    UNSPOOL_MET_NOEXCEPT = UNSPOOL_PLANTED + 1,
    UNSPOOL_MET_INTERRUPT,
    UNSPOOL_PERSONALITY_FAILED,
    UNSPOOL_FAILURES_END
};

/* _Unwind_Exception, or _Unwind_Control_Block. */
struct __attribute__((aligned(2 * UNSPOOL_WORD_SIZE))) unspool_exception {
    uint64_t class;
    void (*cleanup)(int reason, struct unspool_exception *exception);
    unspool_word stop; /* the function that forces the unwinding; or 0 */
#if UNSPOOL_EHABI
    unspool_word asked,
        call_site; /* whether a personality routine started the cleanup, and where */
    unspool_word stop_argument;
    struct unspool_exception *next_propagating;
    unspool_word outcome;
    void *caught_object;
    unspool_word personality_words[8];
    unspool_word function_start, table_entry, entry_is_inline, reserved;
#else
    union {
        unspool_word stop_argument;
        unspool_word outcome; /* a failure; or the frame that a personality routine chose; or 0 */
    };
#endif
};

struct _Unwind_Context {
    struct unspool_cursor *cursor;
    enum unspool_stop found; /* what examining the frame gave */
    struct unspool_site site;
};

UNSPOOL_INLINE bool unspool_search_failed(const struct unspool_exception *exception)
{
    return exception->stop == 0 && exception->outcome - 1 < UNSPOOL_FAILURES_END - 1;
}

UNSPOOL_INLINE void unspool_begin_context(struct _Unwind_Context *context,
                                          struct unspool_cursor *cursor)
{
    unspool_cursor_at_call(cursor);
    unspool_site_begin(&context->site);
    context->cursor = cursor;
    context->found = UNSPOOL_OK;
}

/* A landing pad is in the instruction set of its function. */
UNSPOOL_INLINE unspool_word unspool_landing_address(const struct unspool_cursor *cursor,
                                                    unspool_word pad)
{
    return pad | (cursor->frame.reg[UNSPOOL_PC] & (UNSPOOL_CODE_ALIGN_BITS == 1));
}

/* Calls the frame's personality routine. After UNSPOOL_URC_CONTINUE_UNWIND, the cursor is at the
 * caller, or `context->found` says why not. */
int unspool_ask_personality(struct _Unwind_Context *context, struct unspool_exception *exception,
                            int actions);

/* Calls the function that forces the unwinding. */
int unspool_ask_stop(struct _Unwind_Context *context, struct unspool_exception *exception,
                     int actions);

/* The procedure of a context's frame; all zeros if it has none. */
void unspool_context_procedure(const struct _Unwind_Context *context,
                               struct unspool_procedure *procedure);

/* The part of C's personality routine that both forms of the ABI share: aims the context at the
 * frame's cleanup, if it has one. */
bool unspool_find_c_cleanup(struct _Unwind_Context *context, struct unspool_exception *exception);

#pragma weak unspool_port_exception_state
extern struct unspool_exception_state unspool_taskless_state;

UNSPOOL_INLINE struct unspool_exception_state *unspool_exception_state(void)
{
    struct unspool_exception_state *state =
        unspool_port_exception_state ? unspool_port_exception_state() : NULL;
    return state ? state : &unspool_taskless_state;
}

/* On EHABI a C++ cleanup does not keep its exception: __cxa_end_cleanup() has to find it. */
UNSPOOL_INLINE void unspool_begin_cleanup(struct unspool_exception *exception)
{
#if UNSPOOL_EHABI
    struct unspool_exception_state *state = unspool_exception_state();
    exception->next_propagating = state->propagating;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    state->propagating = exception;
#else
    (void)exception;
#endif
}

/* Whether a personality routine started the running cleanup, and is to hear of its end. */
UNSPOOL_INLINE bool unspool_owes_personality(const struct unspool_exception *exception)
{
#if UNSPOOL_EHABI
    return exception->asked != 0;
#else
    (void)exception;
    return false;
#endif
}

UNSPOOL_INLINE void unspool_begin_exception(struct unspool_exception *exception, unspool_word stop)
{
    exception->stop = stop;
    exception->outcome = 0;
#if UNSPOOL_EHABI
    exception->asked = 0;
#endif
}

/* `search` is the whole of unspool_search(). `unwind` takes a throw as far as it quickly can; if it
 * returns, the cursor is where it stopped. */
struct unspool_shortcut {
    struct unspool_exception *(*search)(struct unspool_exception *exception,
                                        struct unspool_cursor *cursor);
    void (*unwind)(struct unspool_exception *exception, struct unspool_cursor *cursor,
                   bool resuming);
};

struct unspool_exception *unspool_search_packed(struct unspool_exception *exception,
                                                struct unspool_cursor *cursor);

struct unspool_exception *unspool_search_any_table(struct unspool_exception *exception,
                                                   struct unspool_cursor *cursor);
int unspool_unwind_any_table(struct unspool_exception *exception, struct unspool_cursor *cursor,
                             bool resuming);

/* The first phase, from a captured cursor, which it uses up. It enters the first landing pad if it
 * can. Otherwise it returns `exception`, with its outcome, for the second phase. */
UNSPOOL_INLINE struct unspool_exception *unspool_search(struct unspool_exception *exception,
                                                        struct unspool_cursor *cursor)
{
    unspool_begin_exception(exception, 0);
#ifdef UNSPOOL_CURSOR_HEADER
    return unspool_search_any_table(exception, cursor);
#else
    return unspool_chosen_shortcut->search(exception, cursor);
#endif
}

/* The second phase, from a captured cursor. It returns only if it fails. `resuming` is EHABI's case
 * that the first frame has had its turn. */
UNSPOOL_INLINE int unspool_unwind(struct unspool_exception *exception,
                                  struct unspool_cursor *cursor, bool resuming)
{
#ifndef UNSPOOL_CURSOR_HEADER
    if (exception->stop == 0 && !(resuming && unspool_owes_personality(exception))) {
        unspool_word sp = cursor->frame.reg[UNSPOOL_SP];
        unspool_chosen_shortcut->unwind(exception, cursor, resuming);
        resuming &= sp == cursor->frame.reg[UNSPOOL_SP];
    }
#endif
    return unspool_unwind_any_table(exception, cursor, resuming);
}

/* Reports from the caller's frame, then halts. `format` is as unspool_line_print()'s. */
__attribute__((noreturn)) void unspool_eh_panic(const char *format, unsigned first,
                                                unsigned second);

#endif
