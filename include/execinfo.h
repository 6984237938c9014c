/* The backtrace() of glibc and the BSDs. */
#ifndef UNSPOOL_EXECINFO_H
#define UNSPOOL_EXECINFO_H

#ifdef __cplusplus
extern "C" {
#endif

/* Stores at most `size` return addresses, innermost first, and returns how many. */
int backtrace(void **buffer, int size);

/* Writes a line for each address through unspool_port_write(), whatever `file` is, with the name
 * and line that a packed table has for it. */
void backtrace_symbols_fd(void *const *buffer, int size, int file);

#ifdef __cplusplus
}
#endif

#endif
