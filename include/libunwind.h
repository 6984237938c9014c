/* The local part of nongnu libunwind's interface. docs/libunwind.md is the manual for this header.
 */
#ifndef UNSPOOL_LIBUNWIND_H
#define UNSPOOL_LIBUNWIND_H

#include <stddef.h>
#include <stdint.h>

#define UNW_VERSION_MAJOR 1
#define UNW_VERSION_MINOR 6
#define UNW_VERSION_CODE(major, minor) ((major) << 16 | (minor))
#define UNW_VERSION UNW_VERSION_CODE(UNW_VERSION_MAJOR, UNW_VERSION_MINOR)

typedef uintptr_t unw_word_t;
typedef intptr_t unw_sword_t;
typedef int unw_regnum_t;

/* Each defines the register numbers, unw_context_t, unw_fpreg_t, unw_is_fpreg() and UNW_TDEP_*. */
#if defined(__arm__)
#include "libunwind/arm.h"
#elif defined(__aarch64__)
#include "libunwind/aarch64.h"
#elif defined(__mips__)
#include "libunwind/mips.h"
#elif defined(__x86_64__)
#include "libunwind/x86_64.h"
#elif defined(__ia64__)
#include "libunwind/ia64.h"
#else
#error "unspool has no libunwind interface for this processor"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define UNW_REG_IP UNW_TDEP_IP
#define UNW_REG_SP UNW_TDEP_SP
#define UNW_REG_EH UNW_TDEP_EH /* the first of a landing pad's arguments */
#define UNW_REG_LAST UNW_TDEP_LAST_REG
#define UNW_NUM_EH_REGS UNW_TDEP_NUM_EH_REGS

/* Functions return these negated. */
typedef enum {
    UNW_ESUCCESS,
    UNW_EUNSPEC,
    UNW_ENOMEM,
    UNW_EBADREG,
    UNW_EREADONLYREG,
    UNW_ESTOPUNWIND,
    UNW_EINVALIDIP,
    UNW_EBADFRAME,
    UNW_EINVAL,
    UNW_EBADVERSION,
    UNW_ENOINFO
} unw_error_t;

typedef enum {
    UNW_CACHE_NONE,
    UNW_CACHE_GLOBAL,
    UNW_CACHE_PER_THREAD
} unw_caching_policy_t;

typedef enum {
    UNW_INIT_SIGNAL_FRAME = 1
} unw_init_local2_flags_t;

/* It may be copied. */
typedef struct __attribute__((aligned(2 * sizeof(unw_word_t)))) unw_cursor {
    unw_word_t opaque[UNW_TDEP_CURSOR_LEN];
} unw_cursor_t;

typedef struct unw_proc_info {
    unw_word_t start_ip, end_ip;
    unw_word_t lsda, handler, gp, flags;
    int format, unwind_info_size;
    void *unwind_info;
} unw_proc_info_t;

/* There is only the local one. */
typedef struct unw_addr_space *unw_addr_space_t;
#define unw_local_addr_space ((unw_addr_space_t)0)

int unw_getcontext(unw_context_t *context);
int unw_init_local(unw_cursor_t *cursor, unw_context_t *context);
int unw_init_local2(unw_cursor_t *cursor, unw_context_t *context, int flags);

/* Positive if the cursor is now at the caller; 0 if there is none. */
int unw_step(unw_cursor_t *cursor);

int unw_get_reg(unw_cursor_t *cursor, unw_regnum_t number, unw_word_t *value);
int unw_set_reg(unw_cursor_t *cursor, unw_regnum_t number, unw_word_t value);
int unw_get_fpreg(unw_cursor_t *cursor, unw_regnum_t number, unw_fpreg_t *value);

/* By address, because the library may be built without floating-point registers. */
int unspool_set_fpreg(unw_cursor_t *cursor, unw_regnum_t number, const unw_fpreg_t *value);

static inline int unw_set_fpreg(unw_cursor_t *cursor, unw_regnum_t number, unw_fpreg_t value)
{
    return unspool_set_fpreg(cursor, number, &value);
}

/* Returns only if the frame cannot be resumed. */
int unw_resume(unw_cursor_t *cursor);

/* Whether the frame was interrupted, so that its pc is not a return address. */
int unw_is_signal_frame(unw_cursor_t *cursor);

int unw_get_proc_info(unw_cursor_t *cursor, unw_proc_info_t *info);
int unw_get_proc_info_by_ip(unw_addr_space_t space, unw_word_t ip, unw_proc_info_t *info,
                            void *argument);

/* Needs `unspool pack --names`. `offset` may be NULL. */
int unw_get_proc_name(unw_cursor_t *cursor, char *buffer, size_t size, unw_word_t *offset);

int unw_backtrace(void **buffer, int size);
void unw_flush_cache(unw_addr_space_t space, unw_word_t low, unw_word_t high);
int unw_set_caching_policy(unw_addr_space_t space, unw_caching_policy_t policy);
const char *unw_strerror(int error);

#ifdef __cplusplus
}
#endif

#endif
