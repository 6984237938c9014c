/* unspool: a stack unwinder for firmware. docs/api.md is the manual for this header. */
#ifndef UNSPOOL_H
#define UNSPOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UNSPOOL_VERSION "0.1.0"

#ifdef __cplusplus
extern "C" {
#endif

/* On 32-bit ARM, GCC makes an enum as small as it can and clang does not. The library stores this
 * one through a pointer, so both must agree. */
#ifdef __arm__
#define UNSPOOL_ENUM_SIZE_ __attribute__((packed))
#else
#define UNSPOOL_ENUM_SIZE_
#endif

/* Why a walk ended. The numbers are stable. */
enum UNSPOOL_ENUM_SIZE_ unspool_stop {
    UNSPOOL_COMPLETE = 0,         /* the outermost frame was reached */
    UNSPOOL_BUFFER_FULL = 1,      /* there are more frames than room for them */
    UNSPOOL_NO_TABLE = 2,         /* the image holds no unwind table */
    UNSPOOL_NOT_PACKED = 3,       /* UNSPOOL_TABLE is empty: run `unspool pack` */
    UNSPOOL_TABLE_VERSION = 4,    /* another version of `unspool pack` wrote the table */
    UNSPOOL_NO_UNWIND_INFO = 5,   /* the last frame's code has no unwind information */
    UNSPOOL_UNKNOWN_CODE = 6,     /* an address lies outside the firmware's code */
    UNSPOOL_NOT_A_CALL = 7,       /* a return address does not follow a call */
    UNSPOOL_BAD_STACK = 8,        /* a frame lies outside UNSPOOL_RAM, or is misaligned */
    UNSPOOL_STACK_ORDER = 9,      /* a caller's frame does not lie above its callee's */
    UNSPOOL_BAD_TABLE = 10,       /* the unwind table is damaged or uses an unknown extension */
    UNSPOOL_POOL_FULL = 11,       /* raise UNSPOOL_CFI_STATES or UNSPOOL_EXPRESSION_DEPTH */
    UNSPOOL_LOST_REGISTER = 12,   /* the caller depends on a register that nothing saved */
    UNSPOOL_NEEDS_FULL_WALK = 13, /* a rare frame, in firmware that links no report code */
    UNSPOOL_UNPROVEN = 14, /* the instructions do not prove who called an interrupted frame */
    UNSPOOL_STACKING_FAILED = 15, /* the processor could not save the interrupted registers */
    UNSPOOL_SECURE_STATE = 16     /* the caller's registers are on the secure stack */
};

/* ---- What the firmware calls ---- */

/* Stores at most `max` code addresses, innermost first, and returns how many. pcs[0] is the
 * return address into the caller. `why` may be NULL. Safe from any task, interrupt or core. */
size_t unspool_backtrace(uintptr_t *pcs, size_t max, enum unspool_stop *why);

/* A few words on a stop reason, as reports print them. */
const char *unspool_stop_text(enum unspool_stop why);

/* Writes a report of the caller's stack through unspool_port_write(), and returns. */
void unspool_print_backtrace(void);

/* Each writes a report, then calls unspool_port_halt(). */
__attribute__((noreturn)) void unspool_panic(const char *message);
__attribute__((noreturn)) void unspool_assert_failed(const char *expression, const char *file,
                                                     int line);

/* The handler for fatal processor exceptions. It reports from its own stack, then halts. Name it
 * in the vector table, or jump to it with every register as the exception left it. */
void unspool_fault_entry(void);

/* ---- Names and lines, from `unspool pack --names` or `--lines`: see docs/symbols.md ---- */

/* How much reports say about each frame, as far as the table knows it. */
enum unspool_detail {
    UNSPOOL_SHOW_LINES = 0, /* the default */
    UNSPOOL_SHOW_NAMES = 1,
    UNSPOOL_SHOW_ADDRESSES = 2
};

void unspool_set_detail(enum unspool_detail detail);

/* What is not known is 0. */
struct unspool_location {
    uintptr_t start;         /* of the function that holds the address, without a mode bit */
    uint32_t function, file; /* for unspool_copy_text() */
    uint32_t line;
    unsigned inlined; /* how many inlined calls the address lies in */
};

#define UNSPOOL_OUTERMOST (~0U)

/* Describes the code at `address`; for a return address, pass one less. Level 0 is the innermost
 * inlined function, and each further level its caller, up to the function that holds the address.
 * False if nothing is known. */
bool unspool_locate(uintptr_t address, unsigned level, struct unspool_location *location);

/* Writes a location's function or file as snprintf() would, and returns its whole length. */
size_t unspool_copy_text(uint32_t text, char *buffer, size_t size);

/* The address of a function or variable, by the linker's name for it. A function's has its mode
 * bit, ready to be called. False, leaving `*address` alone, if there is none. */
bool unspool_find_symbol(const char *name, uintptr_t *address);

/* ---- What the firmware supplies ---- */

/* `used`, or link-time optimisation drops them where only assembly names the library's entries. */

/* Or compile one file from port/newlib or port/picolibc. Neither may wait for a lock. */
__attribute__((used)) void unspool_port_write(const char *text, size_t length);
__attribute__((used)) void unspool_port_halt(void);

/* Optional, under an RTOS: the running task's name, and the sp that its entry function started
 * with. Each returns 0 when no task runs. */
__attribute__((used)) const char *unspool_port_task_name(void);
__attribute__((used)) uintptr_t unspool_port_task_stack_top(void);

/* ---- What the firmware writes once, at file scope ---- */

/* Where stacks can be, as {start, end} pairs of pointers. Required. */
#define UNSPOOL_RAM(...)                                                                           \
    UNSPOOL_LINKER_FIX_                                                                            \
    UNSPOOL_DEFINE_(unspool_ram)                                                                   \
    const struct unspool_range unspool_ram[] = {__VA_ARGS__, {0, 0}}

/* Reserves room for `unspool pack`, whose table then replaces the linker's. */
#define UNSPOOL_TABLE(bytes)                                                                       \
    UNSPOOL_TABLE_READER_();                                                                       \
    UNSPOOL_DEFINE_(unspool_table_room) const uint32_t unspool_table_room = UNSPOOL_ROOM_(bytes);  \
    UNSPOOL_DEFINE_(unspool_table)                                                                 \
    __attribute__((aligned(8)))                                                                    \
    const uint32_t unspool_table[UNSPOOL_ROOM_(bytes) / 4] = {UNSPOOL_TABLE_MAGIC_}

/* On 32-bit ARM, reads .eh_frame_hdr in place of .ARM.exidx. */
#define UNSPOOL_EH_FRAME() UNSPOOL_READER_(eh_frame)

/* Sets the size of the rule cache, rounded down to a power of two; 0 turns it off. The default
 * is 1024 bytes, or 4096 on IA-64. Firmware with a packed table has no cache. */
#define UNSPOOL_CACHE(bytes) UNSPOOL_CACHE_(bytes, )

/* Sets the size of the stack that unspool_fault_entry() reports from. */
#define UNSPOOL_FAULT_STACK(bytes) UNSPOOL_FAULT_STACK_(bytes, )

/* ---- What those macros expand to. Not for direct use. ---- */

struct unspool_range {
    const volatile void *start, *end;
};

struct unspool_cache_entry {
    uintptr_t check;
    uint32_t step;
};

struct unspool_cache {
    struct unspool_cache_entry *entries;
    uintptr_t count;
};

struct unspool_reader;
struct unspool_examiner;
struct unspool_shortcut;
struct unspool_trace;
typedef size_t unspool_tracer(struct unspool_trace *trace);

extern const struct unspool_range unspool_ram[];
extern const uint32_t unspool_table[], unspool_table_room;
extern const struct unspool_cache unspool_cache;
extern void *const unspool_fault_stack_top;
extern unspool_tracer *const unspool_chosen_tracer;
extern const struct unspool_reader *const unspool_chosen_reader;
extern const struct unspool_examiner *const unspool_chosen_examiner;
extern const struct unspool_examiner unspool_packed_examiner, unspool_eh_frame_examiner;
extern const struct unspool_shortcut *const unspool_chosen_shortcut;
extern const struct unspool_shortcut unspool_packed_shortcut __attribute__((weak));
extern const struct unspool_reader unspool_packed_reader, unspool_eh_frame_reader;
unspool_tracer unspool_packed_trace, unspool_eh_frame_trace;

#define UNSPOOL_TABLE_MAGIC_ 0x4c505355u
#define UNSPOOL_ROOM_(bytes) ((bytes) < 64 ? 64 : ((bytes) + 3) / 4 * 4)

/* A section each, so that --gc-sections drops the parts of the library that go unused. */
#if defined(__PIC__) || defined(__ia64__)
#define UNSPOOL_DEFINE_(name) __attribute__((used))
#else
#define UNSPOOL_DEFINE_(name) __attribute__((used, section(".rodata." #name)))
#endif

/* In a PIE, GNU ld 2.40 crashes on the library's weak reference unless there is a hidden one. */
#if defined(__x86_64__) && defined(__linux__) && defined(__PIE__)
#define UNSPOOL_LINKER_FIX_ __asm__(".globl __GNU_EH_FRAME_HDR; .hidden __GNU_EH_FRAME_HDR");
#else
#define UNSPOOL_LINKER_FIX_
#endif

#define UNSPOOL_READER_(format) UNSPOOL_READER_AS_(format, )
#ifdef __ia64__
/* It has one tracer and one examiner, and its UNSPOOL_TABLE holds only names and lines. */
extern const struct unspool_reader unspool_ia64_reader, unspool_ia64_named_reader;
#define UNSPOOL_TABLE_READER_() UNSPOOL_READER_(ia64_named)
#define UNSPOOL_READER_AS_(format, linkage) UNSPOOL_CHOOSE_READER_(format, linkage)
#else
#define UNSPOOL_TABLE_READER_()                                                                    \
    UNSPOOL_READER_(packed);                                                                       \
    UNSPOOL_DEFINE_(unspool_chosen_shortcut)                                                       \
    const struct unspool_shortcut *const unspool_chosen_shortcut = &unspool_packed_shortcut
#define UNSPOOL_READER_AS_(format, linkage)                                                        \
    UNSPOOL_DEFINE_(unspool_chosen_tracer)                                                         \
    linkage unspool_tracer *const unspool_chosen_tracer = unspool_##format##_trace;                \
    UNSPOOL_DEFINE_(unspool_chosen_examiner)                                                       \
    linkage const struct unspool_examiner *const unspool_chosen_examiner =                         \
        &unspool_##format##_examiner;                                                              \
    UNSPOOL_CHOOSE_READER_(format, linkage)
#endif
#define UNSPOOL_CHOOSE_READER_(format, linkage)                                                    \
    UNSPOOL_DEFINE_(unspool_chosen_reader)                                                         \
    linkage const struct unspool_reader *const unspool_chosen_reader = &unspool_##format##_reader

#define UNSPOOL_SMEAR_(n) ((n) | (n) >> 1 | (n) >> 2 | (n) >> 3)
#define UNSPOOL_SMEAR_ALL_(n) UNSPOOL_SMEAR_((n) | (n) >> 4 | (n) >> 8 | (n) >> 12 | (n) >> 16)
#define UNSPOOL_ENTRIES_(bytes)                                                                    \
    ((UNSPOOL_SMEAR_ALL_((bytes) / sizeof(struct unspool_cache_entry)) + 1) / 2)
#define UNSPOOL_CACHE_(bytes, linkage)                                                             \
    static struct unspool_cache_entry                                                              \
        unspool_cache_entries[UNSPOOL_ENTRIES_(bytes) ? UNSPOOL_ENTRIES_(bytes) : 1];              \
    UNSPOOL_DEFINE_(unspool_cache)                                                                 \
    linkage const struct unspool_cache unspool_cache = {unspool_cache_entries,                     \
                                                        UNSPOOL_ENTRIES_(bytes)}

#define UNSPOOL_FAULT_STACK_(bytes, linkage)                                                       \
    __attribute__((aligned(16))) static char unspool_fault_stack[((bytes) + 15) / 16 * 16];        \
    UNSPOOL_DEFINE_(unspool_fault_stack_top)                                                       \
    linkage void *const unspool_fault_stack_top = unspool_fault_stack + sizeof unspool_fault_stack

#ifdef __cplusplus
}
#endif

#endif
