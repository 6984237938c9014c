/* libunwind's interface. The compiler's own builtins say what is right. */
#define UNW_LOCAL_ONLY
#include <execinfo.h>
#include <libunwind.h>

#include "checking.h"

#if defined(__arm__)
#define AN_INTEGER UNW_ARM_R10
#define A_SCRATCH UNW_ARM_R3
#define INTEGER_OFFSET 10
#elif defined(__aarch64__)
#define AN_INTEGER UNW_AARCH64_X27
#define A_SCRATCH UNW_AARCH64_X9
#define INTEGER_OFFSET 27
#elif defined(__mips__)
#define AN_INTEGER UNW_MIPS_R22
#define A_SCRATCH UNW_MIPS_R9
#define INTEGER_OFFSET 22
#elif defined(__ia64__)
#define AN_INTEGER (UNW_IA64_GR + 6)
#define A_SCRATCH (UNW_IA64_GR + 9)
#define INTEGER_OFFSET 6
#else
#define AN_INTEGER UNW_X86_64_R14
#define A_SCRATCH UNW_X86_64_RCX
#define INTEGER_OFFSET 5
#endif

#define SEED 0x12340000
#if defined(__arm__) && !defined(__SOFTFP__)
#define A_FLOAT UNW_ARM_D9
#define FLOAT_BITS ((uint64_t)(SEED + 19) << 32 | (SEED + 18))
#elif defined(__aarch64__)
#define A_FLOAT UNW_AARCH64_V9
#define FLOAT_BITS (SEED + 9)
#elif defined(__mips__)
#define A_FLOAT UNW_MIPS_F26
#define FLOAT_BITS ((uint64_t)(SEED + 226) << 32 | (SEED + 126))
#elif defined(__ia64__)
#define A_FLOAT (UNW_IA64_FR + 23)
#define FLOAT_BITS (SEED + 23)
#endif

#if defined(__arm__) || defined(__mips__)
#define CODE(address) ((uintptr_t)(address) & ~(uintptr_t)1)
#else
#define CODE(address) ((uintptr_t)(address))
#endif

#ifdef __ia64__ /* where a function pointer leads to a descriptor */
#define ENTRY(function) (*(const uintptr_t *)(function))
#else
#define ENTRY(function) CODE(function)
#endif

enum {
    DEPTH = 4,
    MAX_FRAMES = 32
};

#define START(cursor)                                                                              \
    unw_context_t context;                                                                         \
    unw_cursor_t cursor;                                                                           \
    CHECK(unw_getcontext(&context) == 0 && unw_init_local(&cursor, &context) == 0)

static unw_word_t get(unw_cursor_t *cursor, unw_regnum_t number)
{
    unw_word_t value;
    CHECK(unw_get_reg(cursor, number, &value) == 0);
    return value;
}

static struct {
    uintptr_t pc, sp;
} callers[DEPTH + 1];

#ifdef __clang__ /* whose __builtin_dwarf_cfa() is the frame pointer on some processors */
#define CALLER_SP() 0
#elif defined(__ia64__) /* whose CFA lies above the caller's scratch area */
#define CALLER_SP() ((uintptr_t)__builtin_dwarf_cfa() - 16)
#else
#define CALLER_SP() ((uintptr_t)__builtin_dwarf_cfa())
#endif
#define RECORD(depth)                                                                              \
    (callers[depth].pc = CODE(__builtin_return_address(0)), callers[depth].sp = CALLER_SP())

FRAME static void descend(int depth, void (*last)(void))
{
    RECORD(depth);
    USE(__builtin_alloca(24 * (size_t)depth));
    depth == 1 ? last() : descend(depth - 1, last);
    STAY();
}

FRAME static void check_steps(void)
{
    RECORD(0);
    START(cursor);
    for (int depth = 0; depth <= DEPTH; depth++) {
        unw_cursor_t copy = cursor;
        CHECK(unw_step(&cursor) > 0 && unw_step(&copy) > 0 && !unw_is_signal_frame(&cursor));
        CHECK(CODE(get(&cursor, UNW_REG_IP)) == callers[depth].pc);
        CHECK(get(&copy, UNW_REG_IP) == get(&cursor, UNW_REG_IP));
        CHECK(!callers[depth].sp || get(&cursor, UNW_REG_SP) == callers[depth].sp);
    }
}

FRAME static void steps(void)
{
    descend(DEPTH, check_steps);
}

static int interrupted_frames;

/* All but the first frame, which is at another call. */
FRAME static void compare_with_backtrace(void)
{
    void *pcs[MAX_FRAMES];
    enum unspool_stop why;
    uintptr_t own[MAX_FRAMES];
    int count = unw_backtrace(pcs, MAX_FRAMES);
    CHECK(unspool_backtrace(own, MAX_FRAMES, &why) == (size_t)count && why == UNSPOOL_COMPLETE);
    CHECK(pcs[1] == (void *)CODE(__builtin_return_address(0)));
    START(cursor);
    for (int i = 1; i < count; i++) {
        CHECK(unw_step(&cursor) > 0 && CODE(get(&cursor, UNW_REG_IP)) == (uintptr_t)pcs[i]);
        if (unw_is_signal_frame(&cursor)) {
            interrupted_frames++;
            get(&cursor, A_SCRATCH);
            CHECK(unw_resume(&cursor) == -UNW_EINVAL);
        }
    }
    CHECK(unw_step(&cursor) == 0 && unw_step(&cursor) == 0);
}

FRAME static void ends_where_a_backtrace_does(void)
{
    descend(DEPTH, compare_with_backtrace);
    unw_flush_cache(unw_local_addr_space, 0, 0);
#ifndef TEST_PACKED
    for (size_t i = 0; i < unspool_cache.count; i++)
        CHECK(unspool_cache.entries[i].step == 0);
#endif
    descend(DEPTH, compare_with_backtrace);
    CHECK(interrupted_frames == 0);
}

FRAME static void handler(void)
{
    compare_with_backtrace();
    STAY();
}

FRAME static void through_an_interrupt(void)
{
    board_interrupt(handler);
    CHECK(interrupted_frames == 1);
}

enum {
    READ,
    RESUME,
    SET_INTEGER,
    SET_FLOAT
};
static int task;

/* Two frames up is call_with_filled_registers(). */
FRAME static void use_registers(void)
{
    START(cursor);
    CHECK(unw_step(&cursor) > 0 && unw_step(&cursor) > 0);
    CHECK(get(&cursor, AN_INTEGER) == SEED + INTEGER_OFFSET);
#ifdef A_FLOAT
    union {
        unw_fpreg_t real;
        uint64_t bits;
    } value;
    CHECK(unw_is_fpreg(A_FLOAT) && unw_get_fpreg(&cursor, A_FLOAT, &value.real) == 0);
    CHECK(value.bits == FLOAT_BITS);
    value.bits++;
    CHECK(task != SET_FLOAT || unw_set_fpreg(&cursor, A_FLOAT, value.real) == 0);
#endif
    CHECK(task != SET_INTEGER || unw_set_reg(&cursor, AN_INTEGER, 1) == 0);
    if (task != READ)
        CHECK(unw_resume(&cursor) == 1);
}

FRAME static void scramble(void)
{
    SCRAMBLE();
    use_registers();
    CHECK(task == READ);
}

FRAME static void preserved_registers(void)
{
    for (task = READ; task <= SET_INTEGER; task++)
        CHECK(call_with_filled_registers(scramble, SEED) == (task == SET_INTEGER));
#ifdef A_FLOAT
    CHECK(call_with_filled_registers(scramble, SEED) == 1);
#endif
}

FRAME static void resumes_at_getcontext(void)
{
    static volatile int visits;
    START(cursor);
    if (++visits < 3)
        unw_resume(&cursor);
    CHECK(visits == 3);
}

FRAME static void from_an_exception_s_registers(void)
{
    START(cursor);
    CHECK(unw_init_local2(&cursor, &context, UNW_INIT_SIGNAL_FRAME) == 0);
    CHECK(unw_is_signal_frame(&cursor) && unw_step(&cursor) > 0 && !unw_is_signal_frame(&cursor));
    CHECK(CODE(get(&cursor, UNW_REG_IP)) == CODE(__builtin_return_address(0)));
}

static bool same_text(const char *left, const char *right)
{
    while (*left && *left == *right)
        left++, right++;
    return *left == *right;
}

FRAME static void check_procedure(void)
{
    START(cursor);
    unw_proc_info_t info;
    CHECK(unw_step(&cursor) > 0 && unw_get_proc_info(&cursor, &info) == 0);
    unw_word_t pc = CODE(get(&cursor, UNW_REG_IP));
    CHECK(info.start_ip == ENTRY(descend) && info.end_ip > pc && info.end_ip < pc + 400);
    CHECK(info.handler == 0 && info.lsda == 0);

    char name[16];
    unw_word_t offset;
#ifdef TEST_PACKED
    CHECK(unw_get_proc_name(&cursor, name, sizeof name, &offset) == 0);
    CHECK(same_text(name, "descend") && offset == pc - ENTRY(descend));
    CHECK(unw_get_proc_name(&cursor, name, 4, NULL) == -UNW_ENOMEM && same_text(name, "des"));
#else
    CHECK(unw_get_proc_name(&cursor, name, sizeof name, &offset) == -UNW_ENOINFO);
#endif
    void *pcs[3];
    print("symbols\n");
    backtrace_symbols_fd(pcs, backtrace(pcs, 3), 2);
}

FRAME static void procedures(void)
{
    descend(1, check_procedure);
}

FRAME static void errors(void)
{
    START(cursor);
    unw_word_t word;
    unw_fpreg_t real;
    unw_proc_info_t info;
    CHECK(unw_get_reg(&cursor, -1, &word) == -UNW_EBADREG);
    CHECK(unw_get_reg(&cursor, 1000, &word) == -UNW_EBADREG);
    CHECK(unw_get_reg(&cursor, A_SCRATCH, &word) == -UNW_EBADREG);
    CHECK(unw_set_reg(&cursor, A_SCRATCH, 0) == -UNW_EBADREG);
    CHECK(unw_get_fpreg(&cursor, AN_INTEGER, &real) == -UNW_EBADREG);
    CHECK(unw_init_local2(&cursor, &context, 2) == -UNW_EINVAL);
    CHECK(same_text(unw_strerror(-UNW_ENOINFO), "no unwind information"));
    CHECK(same_text(unw_strerror(UNW_ESUCCESS), "no error"));
    CHECK(same_text(unw_strerror(99), "unknown error"));

#ifndef __ia64__ /* whose return addresses are on another stack */
    CHECK(unw_set_reg(&cursor, UNW_REG_SP, (unw_word_t)board_unmapped) == 0);
    CHECK(unw_step(&cursor) == -UNW_EBADFRAME);
#endif
    CHECK(unw_init_local(&cursor, &context) == 0);
    CHECK(unw_set_reg(&cursor, UNW_REG_IP, (unw_word_t)board_unmapped) == 0);
    CHECK(unw_get_proc_info(&cursor, &info) == -UNW_ENOINFO);
    CHECK(unw_step(&cursor) == -UNW_EINVALIDIP);
}

int main(void)
{
    RUN(steps);
    RUN(ends_where_a_backtrace_does);
    RUN(through_an_interrupt);
    RUN(preserved_registers);
    RUN(resumes_at_getcontext);
    RUN(from_an_exception_s_registers);
    RUN(procedures);
    RUN(errors);
    return 0;
}
