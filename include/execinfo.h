/* The backtrace() of glibc and the BSDs. */
#ifndef UNSPOOL_EXECINFO_H
#define UNSPOOL_EXECINFO_H

#ifdef __cplusplus
extern "C" {
#endif

/* Stores at most `size` return addresses, innermost first, and returns how many. */
int backtrace(void **buffer, int size);

#ifdef __cplusplus
}
#endif

#endif
