/* What libunwind's interface and the exception runtime need from a processor: a cursor, which holds
 * every preserved register of one frame and can be resumed.
 *
 * A processor whose tables decode to struct unspool_rule gets all that is declared here from
 * cursor_columns.h. Another one names its own header in UNSPOOL_CURSOR_HEADER, to define:
 *
 *   struct unspool_cursor   with a member `struct unspool_frame frame`, whose pc, sp and
 *                           `interrupted` are valid, and which a report can start from
 *   struct unspool_site     what examining a frame found; it must survive being copied
 *
 * Either kind adds its register numbers to <libunwind.h>, defines unspool_jump_to_cursor() or its
 * own unspool_cursor_resume(), and names in UNSPOOL_CURSOR_ASM a header with two assembler macros:
 *
 *   WITH_CURSOR name, target[, then]   defines `name`, which returns target(its first three
 *                                      arguments, its caller's cursor); or, if `then` is given,
 *                                      goes on to then(that result), as a tail call
 *   SAME_AS name, target               defines `name` as a tail call of `target` */
#ifndef UNSPOOL_CURSOR_H
#define UNSPOOL_CURSOR_H

#include "arch.h"

#if defined(UNSPOOL_CURSOR_ASM) && !defined(UNSPOOL_SNAPSHOT)
#define UNSPOOL_HAS_CURSOR 1

#include "../include/libunwind.h"
#include "procedure.h"
#include "walk.h"

/* For the functions by which `unspool pack` learns what the table has to hold. */
#define UNSPOOL_SEEN_BY_PACK __attribute__((used, noinline))

struct unspool_cursor;
struct unspool_site;

/* Completes a cursor that WITH_CURSOR captured. */
UNSPOOL_INLINE void unspool_cursor_at_call(struct unspool_cursor *cursor);

/* The pc as a function pointer would hold it: with its mode bit, without a signature. */
UNSPOOL_INLINE unspool_word unspool_cursor_pc(const struct unspool_cursor *cursor);

/* Tells a frame from every other frame on its stack. */
UNSPOOL_INLINE unspool_word unspool_cursor_id(const struct unspool_cursor *cursor);

/* False once a jump to the frame would leave the processor in the state of an exception handler. */
UNSPOOL_INLINE bool unspool_cursor_can_resume(const struct unspool_cursor *cursor);

/* False if the table has lost one of the frame's preserved registers. */
UNSPOOL_INLINE bool unspool_cursor_is_whole(const struct unspool_cursor *cursor);

/* Prepares a site for the frames of one walk. */
UNSPOOL_INLINE void unspool_site_begin(struct unspool_site *site);

/* Looks up the cursor's frame. The result is as unspool_check_return()'s: UNSPOOL_PLANTED if the
 * frame before was the outermost. */
enum unspool_stop unspool_cursor_examine(const struct unspool_cursor *cursor,
                                         struct unspool_site *site);

/* These three take a site that was examined without a stop. */

/* Moves the cursor to its caller. */
enum unspool_stop unspool_cursor_leave(struct unspool_cursor *cursor,
                                       const struct unspool_site *site);

/* False if the table does not list the function, which then has no personality routine. */
bool unspool_site_procedure(const struct unspool_site *site, struct unspool_procedure *procedure);

/* Points the cursor at a landing pad in its function. */
UNSPOOL_INLINE void unspool_cursor_aim(struct unspool_cursor *cursor, struct unspool_site *site,
                                       unspool_word pc);

/* As unspool_site_procedure(), for any address. */
bool unspool_find_procedure(unspool_word address, struct unspool_procedure *procedure);

/* Registers go by libunwind's numbers. Each returns false for a register that the processor lacks,
 * that the frame has lost, or that a resumed frame would not receive. */
bool unspool_cursor_get(const struct unspool_cursor *cursor, int number, unspool_word *value);
bool unspool_cursor_set(struct unspool_cursor *cursor, int number, unspool_word value);
bool unspool_cursor_get_float(const struct unspool_cursor *cursor, int number, unw_fpreg_t *value);
bool unspool_cursor_set_float(struct unspool_cursor *cursor, int number, const unw_fpreg_t *value);

/* The same by the numbers of _Unwind_GetGR(). */
UNSPOOL_INLINE int unspool_general_register(int number);

void unspool_cursor_to_context(const struct unspool_cursor *cursor, unw_context_t *context);
void unspool_cursor_from_context(struct unspool_cursor *cursor, const unw_context_t *context,
                                 bool interrupted);

/* Goes on in the cursor's frame, which is not an interrupted one. */
__attribute__((noreturn)) void unspool_cursor_resume(struct unspool_cursor *cursor);

/* The same, with the two arguments of a landing pad. */
__attribute__((noreturn)) void unspool_jump_to_cursor(unspool_word first, unspool_word second,
                                                      const struct unspool_cursor *cursor);

#ifdef UNSPOOL_CURSOR_HEADER
#include UNSPOOL_CURSOR_HEADER
#else
#include "cursor_columns.h"
#endif

/* Moves to the caller and examines it. `*found` is the result of examining a frame, before and
 * after. False if there is no caller; `*found` then says why, and is UNSPOOL_PLANTED at the end. */
UNSPOOL_INLINE bool unspool_cursor_advance(struct unspool_cursor *cursor, struct unspool_site *site,
                                           enum unspool_stop *found)
{
    if (UNSPOOL_LIKELY(*found == UNSPOOL_OK))
        *found = unspool_cursor_leave(cursor, site);
    if (UNSPOOL_UNLIKELY(*found != UNSPOOL_OK))
        return false;
    *found = unspool_cursor_examine(cursor, site);
    return UNSPOOL_LIKELY(*found == UNSPOOL_OK) || cursor->frame.interrupted ||
           unspool_is_frame(*found);
}
#endif

#endif
