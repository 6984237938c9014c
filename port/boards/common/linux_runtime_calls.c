/* What libstdc++ and libgcc_eh, built for Linux, need beyond newlib in a program of one thread. */
#include <stdint.h>
#include <stdio.h>

#define RUNTIME __attribute__((weak, used))

extern char __GNU_EH_FRAME_HDR[] __attribute__((weak));
extern char __tls_base[] __attribute__((weak));

RUNTIME char __libc_single_threaded = 1;

#undef stderr
RUNTIME FILE *stderr = &__sf[2];

/* The start of glibc's struct dl_find_object. */
struct found_object {
    unsigned long long flags;
    void *map_start, *map_end, *link_map, *eh_frame_hdr;
};

RUNTIME int _dl_find_object(void *address, struct found_object *found)
{
    (void)address;
    *found = (struct found_object){.eh_frame_hdr = __GNU_EH_FRAME_HDR};
    return found->eh_frame_hdr ? 0 : -1;
}

/* Only on MIPS does a static link keep this call. The offsets there are biased. */
RUNTIME void *__tls_get_addr(const uintptr_t module_and_offset[2])
{
    return __tls_base + (module_and_offset[1] + 0x8000);
}

#define SUCCEEDS(name)                                                                             \
    RUNTIME int name(void)                                                                         \
    {                                                                                              \
        return 0;                                                                                  \
    }

SUCCEEDS(pthread_mutex_lock)
SUCCEEDS(pthread_mutex_unlock)
SUCCEEDS(syscall) /* a futex that nothing contends for */

RUNTIME int pthread_once(int *done, void (*call)(void))
{
    if (!*done) {
        *done = 1;
        call();
    }
    return 0;
}

RUNTIME char *gettext(const char *text)
{
    return (char *)text;
}

/* AArch64's libgcc asks which atomic instructions there are. */
RUNTIME unsigned long __getauxval(unsigned long type)
{
    (void)type;
    return 0;
}
