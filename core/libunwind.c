/* libunwind's local interface. */
#include "cursor.h"

#if UNSPOOL_HAS_CURSOR
struct __attribute__((may_alias)) walk {
    struct unspool_cursor cursor;
    struct unspool_site site;
    enum unspool_stop found; /* what examining the frame gave */
    bool was_aimed;          /* the caller has set this frame's pc */
};

_Static_assert(sizeof(struct walk) <= sizeof(unw_cursor_t), "raise UNW_TDEP_CURSOR_LEN");
_Static_assert(_Alignof(struct walk) <= _Alignof(unw_cursor_t), "align unw_cursor_t");

UNSPOOL_FROM_ASSEMBLY int unspool_getcontext_from(unw_context_t *context, unspool_word unused1,
                                                  unspool_word unused2,
                                                  struct unspool_cursor *caller)
{
    (void)unused1, (void)unused2;
    unspool_cursor_at_call(caller);
    unspool_cursor_to_context(caller, context);
    return UNW_ESUCCESS;
}

int unw_init_local2(unw_cursor_t *cursor, unw_context_t *context, int flags)
{
    struct walk *walk = (struct walk *)cursor;
    if (flags & ~UNW_INIT_SIGNAL_FRAME)
        return -UNW_EINVAL;
    unspool_cursor_from_context(&walk->cursor, context, flags == UNW_INIT_SIGNAL_FRAME);
    unspool_site_begin(&walk->site);
    walk->was_aimed = false;
    walk->found = unspool_cursor_examine(&walk->cursor, &walk->site);
    return UNW_ESUCCESS;
}

int unw_init_local(unw_cursor_t *cursor, unw_context_t *context)
{
    return unw_init_local2(cursor, context, 0);
}

static int result_of(enum unspool_stop stop)
{
    switch (stop) {
    case UNSPOOL_COMPLETE:
        return 0;
    case UNSPOOL_NO_TABLE:
    case UNSPOOL_NOT_PACKED:
    case UNSPOOL_NO_UNWIND_INFO:
    case UNSPOOL_UNPROVEN:
        return -UNW_ENOINFO;
    case UNSPOOL_TABLE_VERSION:
        return -UNW_EBADVERSION;
    case UNSPOOL_UNKNOWN_CODE:
    case UNSPOOL_NOT_A_CALL:
        return -UNW_EINVALIDIP;
    case UNSPOOL_POOL_FULL:
        return -UNW_ENOMEM;
    case UNSPOOL_BAD_TABLE:
        return -UNW_EINVAL;
    default:
        return -UNW_EBADFRAME;
    }
}

int unw_step(unw_cursor_t *cursor)
{
    struct walk *walk = (struct walk *)cursor;
    walk->was_aimed = false;
    if (UNSPOOL_LIKELY(unspool_cursor_advance(&walk->cursor, &walk->site, &walk->found)))
        return 1;
    return result_of(unspool_conclude(&walk->cursor.frame, walk->found));
}

int unw_get_reg(unw_cursor_t *cursor, unw_regnum_t number, unw_word_t *value)
{
    const struct walk *walk = (struct walk *)cursor;
    if (UNSPOOL_LIKELY(number == UNW_REG_IP)) {
        *value = unspool_cursor_pc(&walk->cursor);
        return UNW_ESUCCESS;
    }
    return unspool_cursor_get(&walk->cursor, number, value) ? UNW_ESUCCESS : -UNW_EBADREG;
}

int unw_set_reg(unw_cursor_t *cursor, unw_regnum_t number, unw_word_t value)
{
    struct walk *walk = (struct walk *)cursor;
    if (number != UNW_REG_IP)
        return unspool_cursor_set(&walk->cursor, number, value) ? UNW_ESUCCESS : -UNW_EBADREG;
    unspool_cursor_aim(&walk->cursor, &walk->site, value);
    /* The new pc is the next instruction to run, whether or not a call precedes it. */
    walk->cursor.frame.interrupted = true;
    walk->found = unspool_cursor_examine(&walk->cursor, &walk->site);
    walk->was_aimed = true;
    return UNW_ESUCCESS;
}

int unw_get_fpreg(unw_cursor_t *cursor, unw_regnum_t number, unw_fpreg_t *value)
{
    const struct walk *walk = (struct walk *)cursor;
    return unspool_cursor_get_float(&walk->cursor, number, value) ? UNW_ESUCCESS : -UNW_EBADREG;
}

int unspool_set_fpreg(unw_cursor_t *cursor, unw_regnum_t number, const unw_fpreg_t *value)
{
    struct walk *walk = (struct walk *)cursor;
    return unspool_cursor_set_float(&walk->cursor, number, value) ? UNW_ESUCCESS : -UNW_EBADREG;
}

int unw_is_signal_frame(unw_cursor_t *cursor)
{
    const struct walk *walk = (struct walk *)cursor;
    return walk->cursor.frame.interrupted && !walk->was_aimed;
}

int unw_resume(unw_cursor_t *cursor)
{
    struct walk *walk = (struct walk *)cursor;
    /* Only a return from the exception could give an interrupted instruction all it needs. */
    if (unw_is_signal_frame(cursor) || !unspool_cursor_can_resume(&walk->cursor))
        return -UNW_EINVAL;
    if (!unspool_cursor_is_whole(&walk->cursor))
        return -UNW_EBADREG;
    unspool_cursor_resume(&walk->cursor);
}

static int give_procedure(const struct unspool_procedure *procedure, unw_proc_info_t *info)
{
    info->start_ip = procedure->start;
    info->end_ip = procedure->end;
    info->lsda = procedure->lsda;
    info->handler = procedure->personality;
    info->gp = procedure->data_base;
    info->flags = 0;
    info->format = info->unwind_info_size = 0;
    info->unwind_info = (void *)procedure->info;
    return UNW_ESUCCESS;
}

int unw_get_proc_info(unw_cursor_t *cursor, unw_proc_info_t *info)
{
    const struct unspool_frame *frame = &((struct walk *)cursor)->cursor.frame;
    unspool_word address = unspool_lookup_address(frame->reg[UNSPOOL_PC], frame->interrupted);
    return unw_get_proc_info_by_ip(unw_local_addr_space, address, info, NULL);
}

int unw_get_proc_name(unw_cursor_t *cursor, char *buffer, size_t size, unw_word_t *offset)
{
    const struct unspool_frame *frame = &((struct walk *)cursor)->cursor.frame;
    unspool_word pc = frame->reg[UNSPOOL_PC];
    struct unspool_location location;
    if (!unspool_locate(unspool_lookup_address(pc, frame->interrupted), UNSPOOL_OUTERMOST,
                        &location) ||
        location.function == 0)
        return -UNW_ENOINFO;
    if (offset)
        *offset = unspool_arch_code_address(pc) - location.start;
    return unspool_copy_text(location.function, buffer, size) < size ? UNW_ESUCCESS : -UNW_ENOMEM;
}

int unw_get_proc_info_by_ip(unw_addr_space_t space, unw_word_t ip, unw_proc_info_t *info,
                            void *argument)
{
    (void)space, (void)argument;
    struct unspool_procedure procedure;
    return unspool_find_procedure(ip, &procedure) ? give_procedure(&procedure, info) : -UNW_ENOINFO;
}
#endif
