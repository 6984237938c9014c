/* Situations that any target can get into. The link defines `scenario` as one of them. */
#include <execinfo.h>

#include "testing.h"

enum {
    MAX_FRAMES = 32,
    TASK_STACK_WORDS = 4096
};

volatile int sink;
static volatile int *volatile bad_pointer = (volatile int *)board_unmapped;
static void (*volatile hook)(void);
static _Alignas(16) uintptr_t task_stack[TASK_STACK_WORDS];
static uintptr_t stated_top;

const char *task_name;

__attribute__((used)) const char *unspool_port_task_name(void)
{
    return task_name;
}

__attribute__((used)) uintptr_t unspool_port_task_stack_top(void)
{
    return stated_top;
}

/* Traces through every interface; the second round finds the cache warm. */
FRAME void trace_here(void)
{
    static uintptr_t pcs[MAX_FRAMES];
    for (volatile int round = 0; round < 2; round++) {
        enum unspool_stop why;
        size_t count = unspool_backtrace(pcs, MAX_FRAMES, &why);
        print_trace("trace", why, pcs, count);
    }
    print_trace("execinfo", UNSPOOL_COMPLETE, pcs, (size_t)backtrace((void **)pcs, MAX_FRAMES));
    unspool_print_backtrace();
    STAY();
}

FRAME void trace_and_exit(void)
{
    trace_here();
    board_exit(0);
}

/* ---- Frame shapes ---- */

FRAME void large_frame(void)
{
    char buffer[70000];
    USE(buffer);
    trace_here();
    USE(buffer);
}

FRAME void aligned_frame(void)
{
    _Alignas(64) char buffer[64];
    USE(buffer);
    large_frame();
    USE(buffer);
}

FRAME void variable_frame(int size)
{
    char *buffer = __builtin_alloca((size_t)size);
    USE(buffer);
    aligned_frame();
    USE(buffer);
}

FRAME float float_frame(float a, float b)
{
    variable_frame(sink + 40);
    return a * b;
}

FRAME void variadic_frame(int count, ...)
{
    __builtin_va_list arguments;
    __builtin_va_start(arguments, count);
    USE(&arguments);
    sink = (int)float_frame((float)__builtin_va_arg(arguments, int), (float)count);
    __builtin_va_end(arguments);
}

FRAME void recursive_frame(int depth)
{
    if (depth == 0)
        variadic_frame(1, 2);
    else
        recursive_frame(depth - 1);
    STAY();
}

FRAME void shapes(void)
{
    recursive_frame(2);
    STAY();
}

FRAME void short_buffers(void)
{
    uintptr_t pcs[MAX_FRAMES + 1];
    for (size_t max = 0; max < 8; max++) {
        enum unspool_stop why;
        pcs[max] = 0x5a5a;
        size_t count = unspool_backtrace(pcs, max, &why);
        print_trace(pcs[max] == 0x5a5a ? "trace" : "overrun", why, pcs, count);
    }
    sink = (int)unspool_backtrace(pcs, MAX_FRAMES, NULL);
    print_trace("negative", UNSPOOL_COMPLETE, pcs, (size_t)backtrace((void **)pcs, -1));
}

FRAME void leave_return_addresses(int depth)
{
    if (depth > 0)
        leave_return_addresses(depth - 1);
    STAY();
}

FRAME void uninitialised_buffer(void)
{
    uintptr_t buffer[256];
    USE(buffer);
    trace_here();
    USE(buffer);
}

FRAME void stale_stack(void)
{
    leave_return_addresses(60);
    uninitialised_buffer();
    STAY();
}

__attribute__((section(".ram_code"))) FRAME void in_ram(void)
{
    hook();
    STAY();
}

FRAME void ram_function(void)
{
    void (*volatile call)(void) = in_ram;
    hook = trace_here;
    call();
    STAY();
}

/* ---- The top frame ---- */

FRAME int leaf(volatile int *pointer)
{
    return *pointer + 1; /* the fault */
}

FRAME void fault_in_leaf(void)
{
    sink = leaf(bad_pointer);
}

FRAME void fault_after_call(void)
{
    int value = leaf(&sink);
    *bad_pointer = value; /* the fault */
    sink = leaf(&sink);
}

FRAME int late_prologue(volatile int *pointer)
{
    if (*pointer == 0) /* the fault */
        return 0;
    return leaf(&sink) + leaf(pointer);
}

FRAME void fault_before_prologue(void)
{
    sink = late_prologue(bad_pointer);
}

FRAME void trap(void)
{
    if (leaf(&sink) > 0)
        __builtin_trap(); /* the fault */
    sink = leaf(&sink);
}

FRAME void ends_in_panic(void)
{
    unspool_panic("out of \033[31mtea\n#0 0x1234"); /* the fault */
}

FRAME void follows_in_memory(void)
{
    sink = 3;
}

FRAME void never_returns(void)
{
    task_name = "kettle";
    ends_in_panic();
    follows_in_memory();
}

FRAME void call_null(void)
{
    hook(); /* the fault */
    STAY();
}

FRAME void call_wild(void)
{
    hook = (void (*)(void))((uintptr_t)board_unmapped | ((uintptr_t)call_null & 1));
    hook(); /* the fault */
    STAY();
}

FRAME void tail_caller(void (*function)(void))
{
    function();
}

FRAME void tail_call_null(void)
{
    tail_caller(hook);
    STAY();
}

/* ---- Damage ---- */

/* Replaces each copy of `old` between the caller's frame and `end`. */
FRAME void overwrite(const void *end, uintptr_t old, uintptr_t new)
{
    for (volatile uintptr_t *at = __builtin_dwarf_cfa(); (const void *)at < end; at++) {
        if (*at == old)
            *at = new;
    }
}

#define DAMAGE_RETURN_ADDRESS(value)                                                               \
    overwrite(__builtin_dwarf_cfa(), (uintptr_t)__builtin_return_address(0), value)

FRAME void garbage_victim(void)
{
    DAMAGE_RETURN_ADDRESS(0x41414141);
    hook();
    STAY();
}

FRAME void garbage_return_address(void)
{
    hook = trace_and_exit;
    garbage_victim();
    STAY();
}

FRAME void returning_victim(void)
{
    DAMAGE_RETURN_ADDRESS((uintptr_t)board_unmapped | ((uintptr_t)call_null & 1));
    STAY();
}

FRAME void return_to_garbage(void)
{
    returning_victim();
    STAY();
}

FRAME void frame_pointer_victim(uintptr_t callers_frame)
{
    uintptr_t *local = __builtin_alloca((size_t)sink + 16);
    overwrite(__builtin_dwarf_cfa(), callers_frame, (uintptr_t)board_unmapped);
    trace_and_exit();
    USE(local);
}

FRAME void garbage_frame_pointer(void)
{
    char *buffer = __builtin_alloca((size_t)sink + 16);
    USE(buffer);
    frame_pointer_victim((uintptr_t)__builtin_frame_address(0));
    USE(buffer);
}

/* ---- Tasks and interrupts ---- */

FRAME void task_exit(void)
{
    for (;;)
        sink = leaf(&sink);
}

FRAME void task_entry(void)
{
    for (;;)
        hook();
}

static void start_task(void (*body)(void), uintptr_t return_address, bool state_top)
{
    uintptr_t *top = &task_stack[TASK_STACK_WORDS - 16];
    for (size_t i = 0; i < TASK_STACK_WORDS; i++)
        ((volatile uintptr_t *)task_stack)[i] = (uintptr_t)0xa5a5a5a5a5a5a5a5;
    stated_top = state_top ? (uintptr_t)top : 0;
    hook = body;
    board_run_task(task_entry, top, return_address);
}

FRAME void task_with_zero(void)
{
    start_task(trace_and_exit, 0, false);
}

FRAME void task_with_exit_function(void)
{
    start_task(trace_and_exit, (uintptr_t)task_exit, false);
}

FRAME void task_with_fill_value(void)
{
    start_task(trace_and_exit, (uintptr_t)0xa5a5a5a5a5a5a5a5, true);
}

static void (*volatile innermost)(void);

FRAME void inner_handler(void)
{
    innermost();
    STAY();
}

FRAME void outer_handler(void)
{
    board_interrupt(inner_handler);
    STAY();
}

FRAME void interrupted_work(void)
{
    board_interrupt(outer_handler);
    STAY();
}

FRAME void nested_trace(void)
{
    innermost = trace_and_exit;
    start_task(interrupted_work, 0, true);
}

FRAME void nested_fault(void)
{
    innermost = fault_in_leaf;
    start_task(interrupted_work, 0, true);
}

void scenario(void);

int main(void)
{
    void (*volatile chosen)(void) = scenario;
    chosen();
    STAY();
    return 0;
}
