/* The _Unwind ABI through the compiler's own <unwind.h>, beside C and an invented language. */
#include <cstring>
#include <cxxabi.h>
#include <initializer_list>
#include <unwind.h>

#include "checking.h"

extern "C" {
/* From c_cleanups.c: calls `function` in a scope whose cleanup notes `digit`. */
void call_in_c(void (*function)(), int digit);
void note(int digit);

/* From foreign.S: calls `function` in a frame of foreign_personality(). Its landing pad
 * calls foreign_landed() with its two arguments. */
void call_in_foreign(void (*function)());
extern const char foreign_pad[], foreign_data[];
}

static unsigned events;

void note(int digit)
{
    events = 10 * events + digit;
}

namespace
{

bool happened(unsigned expected)
{
    bool same = events == expected;
    events = 0;
    return same;
}

struct Noter {
    int digit;
    ~Noter()
    {
        note(digit);
    }
};

uintptr_t code(const void *address)
{
#if defined(__arm__) || defined(__mips__)
    return reinterpret_cast<uintptr_t>(address) & ~uintptr_t{1};
#else
    return reinterpret_cast<uintptr_t>(address);
#endif
}

template <class Function> uintptr_t entry(Function *function)
{
#ifdef __ia64__ /* where a function pointer leads to a descriptor */
    return *reinterpret_cast<const uintptr_t *>(function);
#else
    return code(reinterpret_cast<void *>(function));
#endif
}

enum Role {
    PASSES,
    CATCHES,
    CLEANS
} role;
_Unwind_Exception foreign;

_Unwind_Exception *new_foreign()
{
    std::memcpy(&foreign.exception_class, "OURSLANG", 8);
    foreign.exception_cleanup = [](_Unwind_Reason_Code, _Unwind_Exception *) { note(9); };
    return &foreign;
}

_Unwind_Reason_Code decide(bool searching, bool is_chosen, _Unwind_Exception *exception,
                           _Unwind_Context *context)
{
    CHECK(_Unwind_GetRegionStart(context) == entry(call_in_foreign));
    CHECK(reinterpret_cast<const char *>(_Unwind_GetLanguageSpecificData(context)) == foreign_data);
    if (searching)
        return role == CATCHES ? _URC_HANDLER_FOUND : _URC_CONTINUE_UNWIND;
    CHECK(is_chosen == (role == CATCHES));
    if (role == PASSES)
        return _URC_CONTINUE_UNWIND;
    _Unwind_SetGR(context, __builtin_eh_return_data_regno(0),
                  reinterpret_cast<uintptr_t>(exception));
    _Unwind_SetGR(context, __builtin_eh_return_data_regno(1), 42);
    _Unwind_SetIP(context, code(foreign_pad));
    return _URC_INSTALL_CONTEXT;
}

} // namespace

#ifdef __arm__
/* It unwinds the frame, `push {r4, lr}`, as the EHABI has it and without GNU's helper. */
extern "C" FRAME _Unwind_Reason_Code foreign_personality(_Unwind_State state,
                                                         _Unwind_Control_Block *block,
                                                         _Unwind_Context *context)
{
    CHECK(block->pr_cache.fnstart == entry(call_in_foreign));
    CHECK(reinterpret_cast<const char *>(block->pr_cache.ehtp + 2) == foreign_data);
    uint32_t sp = _Unwind_GetGR(context, 13);
    _Unwind_Reason_Code reason = _URC_CONTINUE_UNWIND;
    if (state == _US_UNWIND_FRAME_RESUME)
        CHECK(role == CLEANS && _Unwind_GetIP(context) < code(foreign_pad));
    else
        reason = decide(state == _US_VIRTUAL_UNWIND_FRAME, block->barrier_cache.sp == sp, block,
                        context);
    if (reason == _URC_HANDLER_FOUND)
        block->barrier_cache.sp = sp;
    if (reason == _URC_CONTINUE_UNWIND) {
        CHECK(_Unwind_VRS_Pop(context, _UVRSC_CORE, 1 << 4 | 1 << 14, _UVRSD_UINT32) == _UVRSR_OK);
        _Unwind_SetGR(context, 15, _Unwind_GetGR(context, 14));
    }
    return reason;
}
#else
extern "C" FRAME _Unwind_Reason_Code foreign_personality(int version, _Unwind_Action actions,
                                                         _Unwind_Exception_Class kind,
                                                         _Unwind_Exception *exception,
                                                         _Unwind_Context *context)
{
    CHECK(version == 1 && kind == exception->exception_class);
    if (_Unwind_GetIP(context) > code(foreign_pad))
        return _URC_CONTINUE_UNWIND;
    return decide(actions & _UA_SEARCH_PHASE, actions & _UA_HANDLER_FRAME, exception, context);
}
#endif

/* Returns the exception if the pad is to go on with it. */
extern "C" FRAME _Unwind_Exception *foreign_landed(_Unwind_Exception *exception, int selector)
{
    CHECK(selector == 42);
    note(5);
    if (role == CLEANS)
        return exception;
    _Unwind_DeleteException(exception);
    return nullptr;
}

namespace
{

FRAME void throw_cxx()
{
    Noter noter{1};
    throw 7;
}

FRAME void throw_foreign()
{
    Noter noter{1};
    note(_Unwind_RaiseException(new_foreign()));
}

FRAME void cleanups_in_c()
{
    try {
        call_in_c([] { call_in_c(throw_cxx, 2); }, 3);
    } catch (int value) {
        note(value);
    }
    CHECK(happened(1237));
}

FRAME void cxx_through_a_foreign_frame()
{
    for (Role each : {PASSES, CLEANS}) {
        role = each;
        try {
            Noter noter{6};
            call_in_foreign(throw_cxx);
        } catch (int value) {
            note(value);
        }
        CHECK(happened(role == PASSES ? 167 : 1567));
    }
}

FRAME void rethrow_foreign()
{
    try {
        call_in_c(throw_foreign, 2);
    } catch (int) {
        note(8);
    } catch (abi::__foreign_exception &) {
        Noter noter{4};
        note(3);
        throw;
    }
}

FRAME void foreign_through_cxx_frames()
{
    role = CATCHES;
    call_in_foreign(rethrow_foreign);
    CHECK(happened(123459));
}

FRAME void foreign_caught_by_cxx()
{
    try {
        throw_foreign();
    } catch (...) {
        note(2);
    }
    CHECK(happened(129));
}

FRAME void no_handler_leaves_the_stack_alone()
{
    throw_foreign();
#ifdef __arm__
    CHECK(happened(10 * _URC_FAILURE + 1));
#else
    CHECK(happened(10 * _URC_END_OF_STACK + 1));
#endif
}

void *target[8]; /* IA-64 needs more than the documented five */

template <class Class>
_Unwind_Reason_Code stop_at_the_end(int, _Unwind_Action actions, Class, _Unwind_Exception *,
                                    _Unwind_Context *context, void *limit)
{
    CHECK((actions & _UA_FORCE_UNWIND) && !(actions & _UA_END_OF_STACK));
    if (_Unwind_GetCFA(context) > reinterpret_cast<uintptr_t>(limit))
        __builtin_longjmp(target, 1);
    return _URC_NO_REASON;
}

void *forced_limit;

FRAME void force()
{
    Noter noter{1};
    _Unwind_ForcedUnwind(new_foreign(), stop_at_the_end, forced_limit);
}

FRAME void be_forced()
{
    Noter noter{4};
    USE(&noter);
    forced_limit = &noter;
#ifdef __ia64__ /* whose locals reach 16 bytes above the caller's sp */
    forced_limit = reinterpret_cast<void *>(code(forced_limit) - 16);
#endif
    try {
        call_in_c(force, 2);
    } catch (int) {
        note(8);
    } catch (abi::__forced_unwind &) {
        note(3);
        throw;
    }
}

FRAME void forced_unwinding()
{
    Noter noter{6};
    if (__builtin_setjmp(target) == 0)
        be_forced();
    CHECK(happened(1234));
}

struct Seen {
    uintptr_t pcs[32];
    size_t count, limit;
};

_Unwind_Reason_Code see(_Unwind_Context *context, void *argument)
{
    Seen *seen = static_cast<Seen *>(argument);
    seen->pcs[seen->count++] = code(reinterpret_cast<void *>(_Unwind_GetIP(context)));
    return seen->count == seen->limit ? _URC_END_OF_STACK : _URC_NO_REASON;
}

FRAME void trace()
{
    Seen seen{{}, 0, 32};
    uintptr_t pcs[32];
    CHECK(_Unwind_Backtrace(see, &seen) == _URC_END_OF_STACK);
    CHECK(seen.pcs[1] == code(__builtin_return_address(0)));
    CHECK(unspool_backtrace(pcs, 32, nullptr) == seen.count && seen.count > 4);
    CHECK(std::memcmp(pcs + 1, seen.pcs + 1, (seen.count - 1) * sizeof pcs[0]) == 0);
    seen = {{}, 0, 2};
    CHECK(_Unwind_Backtrace(see, &seen) != _URC_END_OF_STACK && seen.count == 2);
#ifndef __arm__
    CHECK(code(_Unwind_FindEnclosingFunction(__builtin_return_address(0))) == entry(call_in_c));
#endif
}

FRAME void callbacks()
{
    events = 0;
    call_in_c(trace, 1);
    CHECK(happened(1));
}

} // namespace

int main()
{
    RUN(cleanups_in_c);
    RUN(cxx_through_a_foreign_frame);
    RUN(foreign_through_cxx_frames);
    RUN(foreign_caught_by_cxx);
    RUN(no_handler_leaves_the_stack_alone);
    RUN(forced_unwinding);
    RUN(callbacks);
    return 0;
}
