/* The archive in a Linux program, beside glibc's own unwinder. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <unspool.h>
#include <unwind.h>

enum {
    MAX_FRAMES = 32
};

static _Alignas(16) char stack[1 << 18];
UNSPOOL_RAM({stack, stack + sizeof stack});
#ifdef TEST_PACKED
UNSPOOL_TABLE(1 << 20);
#endif

void unspool_port_write(const char *text, size_t length)
{
    fwrite(text, 1, length, stdout);
}

void unspool_port_halt(void)
{
    exit(1);
}

static _Unwind_Reason_Code print_frame(struct _Unwind_Context *context, void *unused)
{
    (void)unused;
    if (_Unwind_GetIP(context) != 0)
        printf(" %#lx", _Unwind_GetIP(context));
    return _URC_NO_REASON;
}

static int compare(const void *a, const void *b)
{
    uintptr_t pcs[MAX_FRAMES];
    enum unspool_stop why;
    size_t count = unspool_backtrace(pcs, MAX_FRAMES, &why);
    printf("ours %#x", why);
    for (size_t i = 0; i < count; i++)
        printf(" %#lx", pcs[i]);
    printf("\nlibgcc 0");
    _Unwind_Backtrace(print_frame, NULL);
    printf("\n");
    unspool_panic(a == b ? "same" : "hosted");
}

__attribute__((noipa)) static void sort(int (*order)(const void *, const void *))
{
    int values[] = {2, 1};
#ifdef THROUGH_LIBC
    qsort(values, 2, sizeof *values, order);
#else
    order(values, values + 1);
#endif
    exit(values[0]);
}

__attribute__((noipa, used)) static void task(void)
{
    sort(compare);
    exit(2);
}

int main(void)
{
    __asm__ volatile("mov %0, %%rsp; push $0; jmp task" : : "r"(stack + sizeof stack));
}
