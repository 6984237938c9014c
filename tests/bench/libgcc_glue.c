/* Lets a Linux toolchain's libgcc find the firmware's table, by its fastest route. */
#include <stddef.h>

extern const char __GNU_EH_FRAME_HDR[];

/* The start of glibc's struct dl_find_object. */
struct found_object {
    unsigned long long flags;
    void *start, *end, *link_map;
    const void *eh_frame;
};

__attribute__((weak)) int _dl_find_object(void *address, struct found_object *found)
{
    (void)address;
    found->eh_frame = __GNU_EH_FRAME_HDR;
    return 0;
}

__attribute__((weak)) size_t strlen(const char *text)
{
    const volatile char *end = text;
    while (*end)
        end++;
    return (size_t)(end - text);
}

__attribute__((weak)) char *strchr(const char *text, int wanted)
{
    for (; *text != (char)wanted; text++) {
        if (!*text)
            return NULL;
    }
    return (char *)text;
}
