/* What personality routines and trace callbacks can ask of a frame. */
#include "../lsda.h"
#include "abi.h"

void unspool_context_procedure(const struct _Unwind_Context *context,
                               struct unspool_procedure *procedure)
{
    if (context->found != UNSPOOL_OK || !unspool_site_procedure(&context->site, procedure))
        procedure->start = procedure->personality = procedure->lsda = procedure->data_base = 0;
}

UNSPOOL_ABI unspool_word _Unwind_GetIP(struct _Unwind_Context *context)
{
    unspool_word pc = unspool_cursor_pc(context->cursor);
    return UNSPOOL_EHABI ? unspool_arch_code_address(pc) : pc;
}

UNSPOOL_ABI unspool_word _Unwind_GetIPInfo(struct _Unwind_Context *context, int *is_exact)
{
    *is_exact = context->cursor->frame.interrupted;
    return _Unwind_GetIP(context);
}

UNSPOOL_ABI void _Unwind_SetIP(struct _Unwind_Context *context, unspool_word pc)
{
    unspool_cursor_aim(context->cursor, &context->site,
                       unspool_landing_address(context->cursor, pc));
}

UNSPOOL_ABI unspool_word _Unwind_GetGR(struct _Unwind_Context *context, int number)
{
    unspool_word value;
    return unspool_cursor_get(context->cursor, unspool_general_register(number), &value) ? value
                                                                                         : 0;
}

UNSPOOL_ABI void _Unwind_SetGR(struct _Unwind_Context *context, int number, unspool_word value)
{
    unspool_cursor_set(context->cursor, unspool_general_register(number), value);
}

/* As in libgcc, the CFA of the frame that this one called. */
UNSPOOL_ABI unspool_word _Unwind_GetCFA(struct _Unwind_Context *context)
{
    return context->cursor->frame.reg[UNSPOOL_SP];
}

#define PROCEDURE_GETTER(name, field)                                                              \
    UNSPOOL_ABI unspool_word name(struct _Unwind_Context *context)                                 \
    {                                                                                              \
        struct unspool_procedure procedure;                                                        \
        unspool_context_procedure(context, &procedure);                                            \
        return procedure.field;                                                                    \
    }

PROCEDURE_GETTER(_Unwind_GetRegionStart, start)
PROCEDURE_GETTER(_Unwind_GetLanguageSpecificData, lsda)
PROCEDURE_GETTER(_Unwind_GetDataRelBase, data_base)

/* No supported ABI has one. */
UNSPOOL_ABI unspool_word _Unwind_GetTextRelBase(struct _Unwind_Context *context)
{
    (void)context;
    return 0;
}

UNSPOOL_ABI unspool_word _Unwind_FindEnclosingFunction(unspool_word return_address)
{
    struct unspool_procedure procedure;
    unspool_word address = unspool_lookup_address(return_address, false);
    return unspool_find_procedure(address, &procedure) ? procedure.start : 0;
}

UNSPOOL_ABI void _Unwind_DeleteException(struct unspool_exception *exception)
{
    if (exception->cleanup)
        exception->cleanup(UNSPOOL_URC_FOREIGN_EXCEPTION_CAUGHT, exception);
}

bool unspool_find_c_cleanup(struct _Unwind_Context *context, struct unspool_exception *exception)
{
    const struct unspool_frame *frame = &context->cursor->frame;
    unspool_word address = unspool_lookup_address(frame->reg[UNSPOOL_PC], frame->interrupted);
    struct unspool_procedure procedure;
    struct unspool_call_site site;
    unspool_context_procedure(context, &procedure);
    if (procedure.lsda == 0 || !unspool_find_call_site(&procedure, address, &site) || site.pad == 0)
        return false;
    unspool_cursor_set(context->cursor, UNW_REG_EH, (unspool_word)exception);
    unspool_cursor_set(context->cursor, UNW_REG_EH + 1, 0);
    _Unwind_SetIP(context, site.pad);
    return true;
}
