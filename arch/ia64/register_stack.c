#include "../../core/arch.h"

#if UNSPOOL_IA64
#include "../../core/ram.h"
#include "register_stack.h"

enum {
    LAST_STORE = UNSPOOL_IA64_STORES + UNSPOOL_IA64_STORE_COLUMNS * (UNSPOOL_IA64_STORE_COUNT - 1)
};

enum unspool_stop unspool_ia64_find_home(const struct unspool_frame *frame, unspool_word address,
                                         struct unspool_ia64_home *home)
{
    unsigned store = UNSPOOL_IA64_STORES;
    unspool_word top;
    for (; address >= (top = frame->reg[store + UNSPOOL_IA64_TOP]);
         store += UNSPOOL_IA64_STORE_COLUMNS) {
        unspool_word moved = frame->reg[store + UNSPOOL_IA64_MOVED];
        if (moved == 0 || address - top >= UNSPOOL_IA64_MOST_DIRTY_BYTES)
            return UNSPOOL_BAD_STACK;
        if (store == LAST_STORE)
            return UNSPOOL_LOST_REGISTER;
        address = unspool_ia64_after(moved, unspool_ia64_registers_between(top, address));
    }

    unspool_word last = address | UNSPOOL_IA64_NAT_WORD;
    home->address = address;
    home->rnat_column = last < top ? 0 : store + UNSPOOL_IA64_TOP_RNAT;
    unspool_word size = (last < top ? last - address : 0) + UNSPOOL_WORD;
    unspool_word own = frame->reg[UNSPOOL_IA64_OWN_STORE];
    bool is_own = own != 0 && address - own <= UNSPOOL_IA64_OWN_STORE_BYTES - size;
    return address % UNSPOOL_WORD == 0 && (is_own || unspool_ram_left(address) >= size)
               ? UNSPOOL_OK
               : UNSPOOL_BAD_STACK;
}

unspool_word unspool_ia64_stacked_address(const struct unspool_frame *frame, unsigned number)
{
    unspool_word cfm = frame->reg[UNSPOOL_IA64_CFM];
    unspool_word index = number - UNSPOOL_IA64_FIRST_STACKED;
    unspool_word rotating = unspool_ia64_rotating(cfm);
    if (index < rotating) {
        index += unspool_ia64_gr_rotation(cfm);
        index -= index >= rotating ? rotating : 0;
    }
    return index < unspool_ia64_frame_size(cfm)
               ? unspool_ia64_after(frame->reg[UNSPOOL_IA64_BSP], index)
               : 0;
}

enum unspool_stop unspool_ia64_read_stacked(const struct unspool_frame *frame, unspool_word address,
                                            struct unspool_ia64_value *value)
{
    struct unspool_ia64_home home;
    enum unspool_stop stop = unspool_ia64_find_home(frame, address, &home);
    if (stop != UNSPOOL_OK)
        return stop;
    unspool_word nats = home.rnat_column != 0
                            ? frame->reg[home.rnat_column]
                            : unspool_load_word(home.address | UNSPOOL_IA64_NAT_WORD);
    value->bits = unspool_load_word(home.address);
    value->nat = nats >> unspool_ia64_nat_bit(home.address) & 1;
    return UNSPOOL_OK;
}

void unspool_ia64_add_store(struct unspool_frame *frame, unspool_word top, unspool_word rnat,
                            unspool_word moved)
{
    unspool_word *stores = &frame->reg[UNSPOOL_IA64_STORES];
    for (unsigned i = LAST_STORE - UNSPOOL_IA64_STORES; i-- > 0;)
        stores[i + UNSPOOL_IA64_STORE_COLUMNS] = stores[i];
    stores[UNSPOOL_IA64_TOP] = top;
    stores[UNSPOOL_IA64_TOP_RNAT] = rnat;
    stores[UNSPOOL_IA64_MOVED] = moved;
}
#endif
