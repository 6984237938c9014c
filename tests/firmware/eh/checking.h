/* For firmware that checks itself: each case prints "ok NAME", and a failure ends the run. */
#ifndef CHECKING_H
#define CHECKING_H

#include "testing.h"

#define CHECK_TEXT_(line) #line
#define CHECK_TEXT(line) CHECK_TEXT_(line)
#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            print("failed at line " CHECK_TEXT(__LINE__) ": " #condition "\n");                    \
            board_exit(3);                                                                         \
        }                                                                                          \
    } while (0)

#define RUN(name) (name(), print("ok " #name "\n"))

#ifdef __cplusplus
extern "C" {
#endif

/* From registers.S. Fills every preserved register with values that `seed` sets, calls `function`,
 * and returns how many of them have changed. */
int call_with_filled_registers(void (*function)(void), uintptr_t seed);

#ifdef __cplusplus
}
#endif

/* Makes the compiler save every preserved register in this frame, and overwrites them. */
#if defined(__arm__) && !defined(__SOFTFP__)
#define SCRAMBLE_FLOATS()                                                                          \
    __asm__ volatile(".irp n, 8,9,10,11,12,13,14,15\n vmov d\\n, %0, %0\n .endr"                   \
                     :                                                                             \
                     : "r"(0x7777)                                                                 \
                     : "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15")
#elif defined(__aarch64__)
#define SCRAMBLE_FLOATS()                                                                          \
    __asm__ volatile(".irp n, 8,9,10,11,12,13,14,15\n fmov d\\n, xzr\n .endr"                      \
                     :                                                                             \
                     :                                                                             \
                     : "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15")
#elif defined(__mips64)
#define SCRAMBLE_FLOATS()                                                                          \
    __asm__ volatile(".irp n, 24,25,26,27,28,29,30,31\n dmtc1 $0, $f\\n\n .endr"                   \
                     :                                                                             \
                     :                                                                             \
                     : "$f24", "$f25", "$f26", "$f27", "$f28", "$f29", "$f30", "$f31")
#elif defined(__mips__)
#define SCRAMBLE_FLOATS()                                                                          \
    __asm__ volatile(".irp n, 20,22,24,26,28,30\n mtc1 $0, $f\\n\n mthc1 $0, $f\\n\n .endr"        \
                     :                                                                             \
                     :                                                                             \
                     : "$f20", "$f22", "$f24", "$f26", "$f28", "$f30")
#elif defined(__ia64__)
#define SCRAMBLE_FLOATS()                                                                          \
    __asm__ volatile(";; .irp n, 2,5,16,23,31\n mov f\\n = f0\n .endr\n ;;"                        \
                     :                                                                             \
                     :                                                                             \
                     : "f2", "f5", "f16", "f23", "f31")
#else
#define SCRAMBLE_FLOATS()
#endif

#if defined(__arm__)
#define SCRAMBLE_INTEGERS()                                                                        \
    __asm__ volatile(".irp n, 4,5,6,7,8,9,10,11\n mov r\\n, %0\n .endr"                            \
                     :                                                                             \
                     : "l"(0x77)                                                                   \
                     : "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "cc")
#elif defined(__aarch64__)
#define SCRAMBLE_INTEGERS()                                                                        \
    __asm__ volatile(".irp n, 19,20,21,22,23,24,25,26,27,28\n mov x\\n, #0x77\n .endr"             \
                     :                                                                             \
                     :                                                                             \
                     : "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28")
#elif defined(__mips__)
#define SCRAMBLE_INTEGERS()                                                                        \
    __asm__ volatile(".irp n, 16,17,18,19,20,21,22,23,30\n li $\\n, 0x77\n .endr"                  \
                     :                                                                             \
                     :                                                                             \
                     : "$16", "$17", "$18", "$19", "$20", "$21", "$22", "$23", "$30")
#elif defined(__ia64__)
#define SCRAMBLE_INTEGERS()                                                                        \
    __asm__ volatile(";; .irp r, r4,r5,r6,r7,b3\n mov \\r = r0\n .endr\n ;;"                       \
                     :                                                                             \
                     :                                                                             \
                     : "r4", "r5", "r6", "r7", "b3")
#elif defined(__x86_64__)
#define SCRAMBLE_INTEGERS()                                                                        \
    __asm__ volatile(".irp r, rbx,rbp,r12,r13,r14,r15\n mov $0x77, %%\\r\n .endr"                  \
                     :                                                                             \
                     :                                                                             \
                     : "rbx", "rbp", "r12", "r13", "r14", "r15")
#endif

#define SCRAMBLE()                                                                                 \
    do {                                                                                           \
        SCRAMBLE_FLOATS();                                                                         \
        SCRAMBLE_INTEGERS();                                                                       \
    } while (0)

#endif
