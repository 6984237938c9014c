/* The EHABI's form of the ABI (sections 8 and 9.4), in which a personality routine unwinds its own
 * frame through a virtual register set. */
#include "../../../core/eh/cxx.h"

#if UNSPOOL_EHABI
enum state {
    VIRTUAL_UNWIND_FRAME = 0,
    UNWIND_FRAME_STARTING = 1,
    UNWIND_FRAME_RESUME = 2,
    STATE_MASK = 3
};

enum register_class {
    CORE = 0,
    VFP = 1
};

enum representation {
    UINT32 = 0,
    VFPX = 1,
    DOUBLE = 5
};

enum result {
    DONE,
    NOT_IMPLEMENTED,
    FAILED
};

enum match {
    NO_MATCH,
    MATCH,
    MATCH_OF_POINTER
};

#define FORCED_CLASS UNSPOOL_CLASS(0x474e5543464f5200) /* "GNUCFOR" */

extern const struct unspool_type
    forced_type UNSPOOL_FROM_LIBSTDCXX("_ZTIN10__cxxabiv115__forced_unwindE");
extern const struct unspool_type
    foreign_type UNSPOOL_FROM_LIBSTDCXX("_ZTIN10__cxxabiv119__foreign_exceptionE");

static int state_of(int actions)
{
    int state = actions & UNSPOOL_UA_SEARCH_PHASE ? VIRTUAL_UNWIND_FRAME
                : actions & UNSPOOL_UA_RESUMING   ? UNWIND_FRAME_RESUME
                                                  : UNWIND_FRAME_STARTING;
    return state | (actions & (UNSPOOL_UA_FORCE_UNWIND | UNSPOOL_UA_END_OF_STACK));
}

int unspool_ask_personality(struct _Unwind_Context *context, struct unspool_exception *exception,
                            int actions)
{
    typedef int personality_routine(int, struct unspool_exception *, struct _Unwind_Context *);
    struct unspool_procedure procedure;
    unspool_context_procedure(context, &procedure);
    exception->function_start = procedure.start;
    exception->table_entry = procedure.info;
    exception->entry_is_inline = false;
    exception->call_site = context->cursor->frame.reg[UNSPOOL_PC];

    personality_routine *routine = (personality_routine *)procedure.personality;
    int reason = (uint8_t)routine(state_of(actions), exception, context);
    exception->asked = reason == UNSPOOL_URC_INSTALL_CONTEXT;
    return reason;
}

int unspool_ask_stop(struct _Unwind_Context *context, struct unspool_exception *exception,
                     int actions)
{
    typedef int stop_function(int, int, uint64_t *, struct unspool_exception *,
                              struct _Unwind_Context *, unspool_word);
    return (uint8_t)((stop_function *)exception->stop)(
        1, state_of(actions), &exception->class, exception, context, exception->stop_argument);
}

/* What GNU's personality routines call in place of decoding the frame's instructions. */
UNSPOOL_ABI int __gnu_unwind_frame(struct unspool_exception *exception,
                                   struct _Unwind_Context *context)
{
    (void)exception;
    struct unspool_frame *frame = &context->cursor->frame;
    if (!frame->interrupted)
        frame->known &= UNSPOOL_PRESERVED; /* they keep a pointer in r12 */
    context->found = unspool_cursor_leave(context->cursor, &context->site);
    return context->found == UNSPOOL_OK ? UNSPOOL_URC_NO_REASON : UNSPOOL_URC_FATAL_PHASE1_ERROR;
}

UNSPOOL_ABI int __gcc_personality_v0(int state, struct unspool_exception *exception,
                                     struct _Unwind_Context *context)
{
    if ((state & STATE_MASK) == UNWIND_FRAME_STARTING && unspool_find_c_cleanup(context, exception))
        return UNSPOOL_URC_INSTALL_CONTEXT;
    return __gnu_unwind_frame(exception, context) ?: UNSPOOL_URC_CONTINUE_UNWIND;
}

static void set_core(struct unspool_frame *frame, unsigned number, unspool_word value)
{
    unsigned column = unspool_arch_column(number);
    frame->reg[column] = value;
    frame->known |= UNSPOOL_BIT(column);
}

static bool is_core(int class, int representation)
{
    return class == CORE && representation == UINT32;
}

static bool is_vfp(int class, int representation)
{
    return class == VFP && (representation == DOUBLE || representation == VFPX);
}

UNSPOOL_ABI int _Unwind_VRS_Get(struct _Unwind_Context *context, int class, unsigned number,
                                int representation, void *value)
{
    if (is_vfp(class, representation))
        return unspool_cursor_get_float(context->cursor, UNW_ARM_D0 + (int)number, value) ? DONE
                                                                                          : FAILED;
    if (!is_core(class, representation))
        return NOT_IMPLEMENTED;
    if (number >= UNSPOOL_ARM_REGISTERS)
        return FAILED;
    /* Callers read any register without looking at the result. */
    if (!unspool_cursor_get(context->cursor, (int)number, value))
        *(unspool_word *)value = 0;
    return DONE;
}

UNSPOOL_ABI int _Unwind_VRS_Set(struct _Unwind_Context *context, int class, unsigned number,
                                int representation, const void *value)
{
    if (is_vfp(class, representation))
        return unspool_cursor_set_float(context->cursor, UNW_ARM_D0 + (int)number, value) ? DONE
                                                                                          : FAILED;
    if (!is_core(class, representation))
        return NOT_IMPLEMENTED;
    if (number >= UNSPOOL_ARM_REGISTERS)
        return FAILED;
    set_core(&context->cursor->frame, number, *(const unspool_word *)value);
    return DONE;
}

/* `which` is a mask of core registers; or the first VFP register above a count of 16 bits. */
UNSPOOL_ABI int _Unwind_VRS_Pop(struct _Unwind_Context *context, int class, unsigned which,
                                int representation)
{
    struct unspool_frame *frame = &context->cursor->frame;
    unspool_word sp = frame->reg[UNSPOOL_SP];
    if (is_vfp(class, representation)) {
        unsigned count = which & 0xffff;
        if (!unspool_stack_holds(sp, 8 * count))
            return FAILED;
        for (unsigned i = 0; i < count; i++)
            unspool_cursor_set_float(context->cursor, UNW_ARM_D0 + (int)((which >> 16) + i),
                                     (const void *)(sp + 8 * i));
        frame->reg[UNSPOOL_SP] = sp + 8 * count + (representation == VFPX ? 4 : 0);
        return DONE;
    }
    if (!is_core(class, representation))
        return NOT_IMPLEMENTED;
    for (unsigned number = 0; number < UNSPOOL_ARM_REGISTERS; number++) {
        if (!(which >> number & 1))
            continue;
        if (!unspool_stack_holds(sp, UNSPOOL_WORD))
            return FAILED;
        set_core(frame, number, unspool_load_word(sp));
        sp += UNSPOOL_WORD;
    }
    if (!(which >> UNSPOOL_ARM_SP & 1))
        frame->reg[UNSPOOL_SP] = sp;
    return DONE;
}

UNSPOOL_ABI void _Unwind_Complete(struct unspool_exception *exception)
{
    (void)exception;
}

UNSPOOL_ABI bool __cxa_begin_cleanup(struct unspool_exception *exception)
{
    unspool_begin_cleanup(exception);
    return true;
}

UNSPOOL_ABI int __cxa_type_match(struct unspool_exception *exception,
                                 const struct unspool_type *handler, bool is_reference,
                                 void **caught)
{
    (void)is_reference;
    void *object = NULL;
    const struct unspool_type *thrown =
        exception->class == FORCED_CLASS ? &forced_type : &foreign_type;
    if (unspool_is_cxx(exception)) {
        object = unspool_thrown_object(exception);
        thrown = unspool_slot_of(object)->exception.type;
    }
    if (!thrown || !unspool_type_catches(handler, thrown, &object))
        return NO_MATCH;
    *caught = object;
    return unspool_is_pointer(thrown) ? MATCH_OF_POINTER : MATCH;
}
#endif
