/* memory.h on the device. */
#ifndef UNSPOOL_MEMORY_LOCAL_H
#define UNSPOOL_MEMORY_LOCAL_H

extern const char __GNU_EH_FRAME_HDR[] __attribute__((weak));
extern const char __eh_frame_hdr_start[] __attribute__((weak));
extern const char __exidx_start[] __attribute__((weak));
extern const char __exidx_end[] __attribute__((weak));
#pragma weak unspool_port_task_stack_top

/* Keeps the optimiser from folding what it thinks it knows about an address: under LTO, that the
 * packed table is all zeros, or that nothing lives at 0. */
UNSPOOL_INLINE unspool_word unspool_opaque(const void *pointer)
{
    unspool_word address = (unspool_word)pointer;
    __asm__("" : "+r"(address));
    return address;
}

#define UNSPOOL_LOAD(type, address, alignment)                                                     \
    (((const struct __attribute__((packed, may_alias, aligned(alignment))) {                       \
         type value;                                                                               \
     } *)(address))                                                                                \
         ->value)

UNSPOOL_INLINE uint64_t unspool_load_unaligned(unspool_word address, unsigned size)
{
    return size == 1   ? UNSPOOL_LOAD(uint8_t, address, 1)
           : size == 2 ? UNSPOOL_LOAD(uint16_t, address, 1)
           : size == 4 ? UNSPOOL_LOAD(uint32_t, address, 1)
                       : UNSPOOL_LOAD(uint64_t, address, 1);
}

UNSPOOL_INLINE uint8_t unspool_load8(unspool_word address)
{
    return UNSPOOL_LOAD(uint8_t, address, 1);
}

UNSPOOL_INLINE uint16_t unspool_load16(unspool_word address)
{
    return UNSPOOL_LOAD(uint16_t, address, 2);
}

UNSPOOL_INLINE uint32_t unspool_load32(unspool_word address)
{
    return UNSPOOL_LOAD(uint32_t, address, 4);
}

UNSPOOL_INLINE unspool_word unspool_load_word(unspool_word address)
{
    return UNSPOOL_LOAD(unspool_word, address, sizeof(unspool_word));
}

UNSPOOL_INLINE unspool_word unspool_ram_start(size_t index)
{
    return (unspool_word)unspool_ram[index].start;
}

UNSPOOL_INLINE unspool_word unspool_ram_end(size_t index)
{
    return (unspool_word)unspool_ram[index].end;
}

UNSPOOL_INLINE unspool_word unspool_task_stack_top(void)
{
    return unspool_port_task_stack_top ? unspool_port_task_stack_top() : 0;
}

UNSPOOL_INLINE unspool_word unspool_eh_frame_hdr_address(void)
{
    unspool_word from_gnu_ld = unspool_opaque(__GNU_EH_FRAME_HDR);
    return from_gnu_ld ? from_gnu_ld : unspool_opaque(__eh_frame_hdr_start);
}

UNSPOOL_INLINE unspool_word unspool_exidx_start(void)
{
    return unspool_opaque(__exidx_start);
}

UNSPOOL_INLINE unspool_word unspool_exidx_end(void)
{
    return unspool_opaque(__exidx_end);
}

UNSPOOL_INLINE unspool_word unspool_packed_address(void)
{
    return unspool_opaque(unspool_table);
}

UNSPOOL_INLINE uint32_t unspool_packed_room(void)
{
    return unspool_table_room;
}

#endif
