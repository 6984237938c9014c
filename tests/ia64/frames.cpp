/* Cursors, backtraces and exceptions through the frames of handwritten.S. */
#include <initializer_list>
#include <libunwind.h>
#include <unspool_ia64.h>

#include "../firmware/eh/checking.h"
#include "handwritten.h"

extern "C" {
/* `code` is the address of the function's code. */
int with_known_registers(uintptr_t code, const void *argument);
extern const char known_return[];
void calls_each(), saves_in_scratch_floats(), saves_in_registers(), saves_in_memory();
void saves_anywhere(), saves_if(), rotates(), nests(), switches_stores(const void *store);

extern volatile struct {
    uint64_t now, alarm;
} board_clock;
}

static void (*volatile callee)();

extern "C" FRAME void handwritten_callee()
{
    if (callee)
        callee();
    STAY();
}

namespace
{

template <class Function> uintptr_t code_of(Function *function)
{
    return reinterpret_cast<const uintptr_t *>(function)[0];
}

unw_word_t get(unw_cursor_t &cursor, int number)
{
    unw_word_t value;
    CHECK(unw_get_reg(&cursor, number, &value) == 0);
    return value;
}

/* Leaves the cursor in with_known_registers(), if that has made its call. */
bool find_known_frame(unw_cursor_t &cursor, unw_context_t &context)
{
    CHECK(unw_init_local(&cursor, &context) == 0);
    while (get(cursor, UNW_REG_IP) != reinterpret_cast<uintptr_t>(known_return) ||
           unw_is_signal_frame(&cursor)) {
        int result = unw_step(&cursor);
        CHECK(result >= 0);
        if (result == 0)
            return false;
    }
    return true;
}

#define FIND_KNOWN_FRAME(cursor)                                                                   \
    unw_context_t context;                                                                         \
    unw_cursor_t cursor;                                                                           \
    unw_getcontext(&context);                                                                      \
    bool found = find_known_frame(cursor, context)

unsigned checks;

FRAME void check_known_frame()
{
    FIND_KNOWN_FRAME(cursor);
    if (!found)
        return;
    for (int n : {4, 6, 7, KNOWN_LOCAL})
        CHECK(get(cursor, UNW_IA64_GR + n) == KNOWN_GR + n * 1U && !get(cursor, UNW_IA64_NAT + n));
    CHECK(get(cursor, UNW_IA64_NAT + 5) == 1 && get(cursor, UNW_IA64_NAT + 50) == 1);
    for (unsigned n = 1; n <= 5; n++)
        CHECK(get(cursor, UNW_IA64_BR + n) == KNOWN_BR + n);
    for (unsigned n : {2, 3, 5, 16, 17, 31}) {
        unw_fpreg_t value;
        CHECK(unw_get_fpreg(&cursor, UNW_IA64_FR + n, &value) == 0);
        CHECK(value.raw.bits[0] == KNOWN_FR + n && value.raw.bits[1] == 0x1003e);
    }
    CHECK((get(cursor, UNW_IA64_PR) & ~0xffc0UL) == KNOWN_PR);
    CHECK(get(cursor, UNW_IA64_AR_LC) == KNOWN_LC && get(cursor, UNW_IA64_AR_UNAT) == KNOWN_UNAT);
    CHECK(get(cursor, UNW_IA64_AR_FPSR) == KNOWN_FPSR);
    CHECK(get(cursor, UNW_IA64_CFM) == (19 << 7 | 20));
    CHECK(get(cursor, UNW_IA64_GP) == reinterpret_cast<const uintptr_t *>(calls_each)[1]);

    uintptr_t pcs[128];
    enum unspool_stop why;
    size_t count = unspool_backtrace(pcs, 128, &why);
    while (count > 0 && pcs[count - 1] != reinterpret_cast<uintptr_t>(known_return))
        count--;
    CHECK(why == UNSPOOL_COMPLETE && count > 0);
    checks++;
}

void check_and_go_on()
{
    check_known_frame();
    board_clock.alarm = board_clock.now + 1;
}

FRAME void interrupted_at_every_instruction()
{
    callee = nullptr;
    checks = 0;
    board_set_timer(0, check_and_go_on);
    int wrong = with_known_registers(code_of(calls_each), nullptr);
    wrong += with_known_registers(code_of(saves_in_scratch_floats), nullptr);
    board_set_timer(1 << 30, [] {});
    CHECK(wrong == 0);
    CHECK(checks > 250);
}

FRAME void resume_known_frame()
{
    FIND_KNOWN_FRAME(cursor);
    CHECK(found && unw_resume(&cursor) == 1);
}

FRAME void resumed_from_each()
{
    callee = resume_known_frame;
    for (auto *each :
         {saves_in_registers, saves_in_memory, saves_anywhere, saves_if, rotates, nests})
        CHECK(with_known_registers(code_of(each), nullptr) == 0);
}

int changed_number;
unw_word_t changed_value;

FRAME void change_and_resume()
{
    FIND_KNOWN_FRAME(cursor);
    CHECK(found && unw_set_reg(&cursor, changed_number, changed_value) == 0);
    CHECK(get(cursor, changed_number) == changed_value && unw_resume(&cursor) == 1);
}

/* Runs `last` under `depth` small frames, to move every frame against the NaT collections. */
FRAME void under(int depth, void (*last)())
{
    depth == 0 ? last() : under(depth - 1, last);
    STAY();
}

FRAME void change_each()
{
    callee = change_and_resume;
    changed_value = 0;
    for (int number :
         {UNW_IA64_GR + KNOWN_LOCAL, UNW_IA64_NAT + 50, UNW_IA64_NAT + 5, UNW_IA64_GR + 6,
          UNW_IA64_BR + 2, UNW_IA64_AR_LC + 0, UNW_IA64_AR_UNAT + 0}) {
        changed_number = number;
        CHECK(with_known_registers(code_of(saves_in_registers), nullptr) == 1);
    }
}

FRAME void changed_registers_arrive()
{
    for (int depth = 0; depth < 16; depth++)
        under(depth, change_each);
}

alignas(512) uint64_t stores[2][2048];
const uint64_t *next_store;
void (*innermost)();

FRAME void switch_again()
{
    callee = innermost;
    switches_stores(&stores[1][7]);
    STAY();
}

FRAME void call_on_another_store()
{
    CHECK(with_known_registers(code_of(switches_stores), next_store) == 0);
}

/* Each time, another part of the callers has not yet been written to the old store. */
void across_switches(void (*action)(), void (*start)() = call_on_another_store)
{
    for (int depth = 0; depth < 40; depth++) {
        next_store = &stores[0][depth * 5 % 63];
        innermost = action;
        callee = depth % 2 ? switch_again : action;
        under(depth, start);
    }
}

FRAME void traced_across_switches()
{
    checks = 0;
    across_switches(check_known_frame);
    CHECK(checks == 40);
}

FRAME void resumed_across_switches()
{
    across_switches(resume_known_frame);
}

FRAME void throw_seven()
{
    throw 7;
}

unsigned caught;

FRAME void catch_from_another_store()
{
    try {
        call_on_another_store();
    } catch (int value) {
        caught += value;
    }
}

FRAME void thrown_across_switches()
{
    across_switches(throw_seven, catch_from_another_store);
    CHECK(caught == 7 * 40);
}

FRAME void catch_from_each()
{
    callee = throw_seven;
    for (auto *each : {saves_in_registers, saves_in_memory, saves_anywhere, rotates, nests}) {
        try {
            each();
        } catch (int) {
            caught++;
        }
    }
}

FRAME void thrown_through_each()
{
    caught = 0;
    CHECK(with_known_registers(code_of(catch_from_each), nullptr) == 0 && caught == 5);
}

extern "C" int __gxx_personality_v0(...);

FRAME int add_one(int value)
{
    return value + 1;
}

FRAME void function_pointers_are_descriptors()
{
    unw_proc_info_t info;
    CHECK(unw_get_proc_info_by_ip(unw_local_addr_space, code_of(catch_from_each), &info, 0) == 0);
    CHECK(info.start_ip == code_of(catch_from_each) && info.lsda != 0);
    CHECK(info.handler == reinterpret_cast<uintptr_t>(__gxx_personality_v0));
    CHECK(info.gp == reinterpret_cast<const uintptr_t *>(catch_from_each)[1]);

    unspool_ia64_function *made = unspool_ia64_function_at(code_of(add_one));
    CHECK(made && made == unspool_ia64_function_at(code_of(add_one)));
    CHECK(reinterpret_cast<const uintptr_t *>(made)[1] == info.gp);
    CHECK(reinterpret_cast<int (*)(int)>(made)(41) == 42);
}

} // namespace

int main()
{
    RUN(resumed_from_each);
    RUN(changed_registers_arrive);
    RUN(traced_across_switches);
    RUN(resumed_across_switches);
    RUN(thrown_across_switches);
    RUN(thrown_through_each);
    RUN(function_pointers_are_descriptors);
    RUN(interrupted_at_every_instruction);
    return 0;
}
