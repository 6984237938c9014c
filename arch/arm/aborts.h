/* The fault status codes that AArch64's ESR shares with AArch32's long-descriptor format. */
#ifndef UNSPOOL_ABORTS_H
#define UNSPOOL_ABORTS_H

enum {
    UNSPOOL_ABORT_ADDRESS_SIZE = 0x00,
    UNSPOOL_ABORT_TRANSLATION = 0x04,
    UNSPOOL_ABORT_ACCESS_FLAG = 0x08,
    UNSPOOL_ABORT_PERMISSION = 0x0c, /* these four add the table's level */
    UNSPOOL_ABORT_EXTERNAL = 0x10,
    UNSPOOL_ABORT_LATE_EXTERNAL = 0x11, /* on AArch64, a tag check */
    UNSPOOL_ABORT_EXTERNAL_IN_WALK = 0x14,
    UNSPOOL_ABORT_PARITY = 0x18,
    UNSPOOL_ABORT_LATE_PARITY = 0x19,
    UNSPOOL_ABORT_PARITY_IN_WALK = 0x1c,
    UNSPOOL_ABORT_ALIGNMENT = 0x21,
    UNSPOOL_ABORT_DEBUG = 0x22,
    UNSPOOL_ABORT_TLB_CONFLICT = 0x30,
    UNSPOOL_ABORT_DOMAIN = 0x3c,
    UNSPOOL_ABORT_STATUS_MASK = 0x3f
};

/* Words that read well before "reading ADDRESS". */
const char *unspool_abort_text(unsigned status);

#endif
