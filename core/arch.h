/* All that the core knows of a processor.
 *
 * Registers are numbered by column: the few that a backtrace tracks come first, so that a short
 * frame or rule is a prefix of a full one. An architecture's header defines:
 *
 *   UNSPOOL_COLUMNS            how many columns there are
 *   UNSPOOL_FRAME_POINTERS     how many registers compilers use as a frame pointer: 1 or 2
 *   UNSPOOL_PRESERVED          a mask of the columns that survive a call, with pc and sp
 *   UNSPOOL_CODE_ALIGN_BITS    log2 of the alignment of instructions
 *   UNSPOOL_CALL_PUSHES        1 if a call pushes its return address, 0 if it leaves it in LR
 *   UNSPOOL_HARDWARE_FRAMES    1 if the processor stacks registers and marks the return address
 *   UNSPOOL_NATIVE_FORMAT      the linker's table: exidx or eh_frame
 *   UNSPOOL_FAULT_STACK_BYTES  the default size of the emergency stack
 *   UNSPOOL_RULES_ARE_RARE     1 if steps describe nearly every frame, interrupts included
 *   UNSPOOL_HIDDEN_INTERRUPTS  optional: 1 if compilers describe interrupt handlers as called
 *
 * and names UNSPOOL_ARCH_INLINES, the header that defines the inline functions declared here. To
 * restore registers, it adds what cursor.h asks for, and where they apply:
 *
 *   UNSPOOL_FLOATS             how many 64-bit floating-point registers survive a call. Their
 *                              columns follow all others, and only a cursor's rules have them.
 *   UNSPOOL_FLOAT_SLOT_ALIGN   the alignment of the slots that those are saved in
 *   UNSPOOL_EHABI              1 if exceptions follow ARM's form of the _Unwind ABI */
#ifndef UNSPOOL_ARCH_H
#define UNSPOOL_ARCH_H

enum {
    UNSPOOL_PC,
    UNSPOOL_SP,
    UNSPOOL_LR, /* where a call leaves the return address; spare if calls push it */
    UNSPOOL_FP,
    UNSPOOL_NO_COLUMN = 99
};

#include "../arch/select.h"
#include "../include/unspool.h"
#include "word.h"

/* A processor with a second stack, for registers, gives the places of a rule its own meaning. It
 * defines these two and unspool_rule_apply(), and names in UNSPOOL_ARCH_STEPS the header that has
 * its take_steps(). */
#ifndef UNSPOOL_ARCH_STEPS
#define UNSPOOL_SHORT_COLUMNS (UNSPOOL_FP + UNSPOOL_FRAME_POINTERS)
#define unspool_arch_has_stacked_registers(frame) false
#endif

#ifndef UNSPOOL_EHABI
#define UNSPOOL_EHABI 0
#endif
#ifndef UNSPOOL_FLOATS
#define UNSPOOL_FLOATS 0
#endif
#ifndef UNSPOOL_FLOAT_SLOT_ALIGN
#define UNSPOOL_FLOAT_SLOT_ALIGN 8
#endif
#define UNSPOOL_RESTORED_COLUMNS (UNSPOOL_COLUMNS + UNSPOOL_FLOATS)

/* Inside the library, "no reason to stop". */
#define UNSPOOL_OK UNSPOOL_COMPLETE

struct unspool_frame;

/* The column of a DWARF register, or UNSPOOL_NO_COLUMN. */
UNSPOOL_INLINE unsigned unspool_arch_column(unspool_word dwarf_register);

/* A pc without its mode bit or signature. */
UNSPOOL_INLINE unspool_word unspool_arch_code_address(unspool_word pc);

/* Whether a return address is one that reset or start-up code leaves to mark the end. */
UNSPOOL_INLINE bool unspool_arch_is_outermost(unspool_word pc);

#if UNSPOOL_HARDWARE_FRAMES
/* Whether a return address stands for registers that the hardware stacked. If so,
 * unspool_arch_leave_exception() turns the frame into the interrupted one. */
UNSPOOL_INLINE bool unspool_arch_is_exception_return(unspool_word pc);
enum unspool_stop unspool_arch_leave_exception(struct unspool_frame *frame);

/* The same in less code, for a backtrace's short frame. Where the stack ends, it leaves an
 * outermost pc. */
enum unspool_stop unspool_arch_trace_exception(struct unspool_trace *trace);

/* Whether `sp` is the value that the hardware loaded at reset. */
bool unspool_arch_is_initial_sp(unspool_word sp);
#else
#define unspool_arch_is_exception_return(pc) false
#define unspool_arch_leave_exception(frame) UNSPOOL_OK
#define unspool_arch_trace_exception(trace) UNSPOOL_OK
#define unspool_arch_is_initial_sp(sp) false
#endif

#if UNSPOOL_HIDDEN_INTERRUPTS
/* Whether the stack at a caller's `sp` looks like what the processor pushes for an interrupt. */
bool unspool_arch_may_hide_interrupt(unspool_word sp);

/* The macro unspool_arch_glimpse_interrupt(sp, room) is a quicker test, for every frame. It may
 * read a word at `sp`, and more below `sp + room`. */

/* `frame` has just left the code at `callee`. If that was a handler, makes it the interrupted one.
 */
void unspool_arch_reveal_interrupt(struct unspool_frame *frame, unspool_word callee,
                                   const struct unspool_reader *reader);
#else
#define unspool_arch_may_hide_interrupt(sp) false
#define unspool_arch_glimpse_interrupt(sp, room) false
#define unspool_arch_reveal_interrupt(frame, callee, reader) ((void)(callee))
#endif

#ifdef UNSPOOL_FUNCTION_DESCRIPTORS
/* If `*address` is where a function's code starts, makes it a pointer to that function. */
bool unspool_arch_make_pointer(uintptr_t *address);
#else
#define unspool_arch_make_pointer(address) true
#endif

/* Whether the instruction before return address `pc` is a call. Reads nothing below `floor`. */
bool unspool_arch_follows_call(unspool_word pc, unspool_word floor);

/* For a frame interrupted outside any code: whether a call or tail call took it there, so that
 * `return_address`, which is known to follow a call, is its own and not a stale one. Any other code
 * is read only as far as `reader` vouches for it. */
bool unspool_arch_was_called(const struct unspool_frame *frame, unspool_word return_address,
                             const struct unspool_reader *reader);

/* An architecture whose compilers write CFI that the code contradicts defines UNSPOOL_REVIEWS_CFI.
 * This then mends or refuses `rule`, found for `pc` in a function that ends at `end`. */
#ifdef UNSPOOL_REVIEWS_CFI
struct unspool_rule;
enum unspool_stop unspool_arch_review_cfi(unspool_word pc, bool interrupted, unspool_word end,
                                          struct unspool_rule *rule);
#else
#define unspool_arch_review_cfi(pc, interrupted, end, rule) UNSPOOL_OK
#endif

#include UNSPOOL_ARCH_INLINES

#endif
