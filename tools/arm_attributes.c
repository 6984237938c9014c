#include "arm_attributes.h"

#include <string.h>

enum {
    VENDOR_AT = 5,
    FIRST_TAG_AT = 16, /* after "aeabi", and the tag and size of the file's own attributes */
    TAG_CPU_RAW_NAME = 4,
    TAG_CPU_NAME = 5,
    TAG_CPU_ARCH = 6,
    TAG_CPU_ARCH_PROFILE = 7,
    TAG_CONFORMANCE = 67
};

/* Linkers write the tags in order, and all that can come before the profile are listed above. */
bool arm_attributes_say_cortex_m(const uint8_t *bytes, size_t size)
{
    if (size <= FIRST_TAG_AT || memcmp(bytes + VENDOR_AT, "aeabi", sizeof "aeabi") != 0)
        return false;
    for (size_t at = FIRST_TAG_AT; at + 1 < size;) {
        unsigned tag = bytes[at++];
        if (tag == TAG_CPU_RAW_NAME || tag == TAG_CPU_NAME || tag == TAG_CONFORMANCE)
            at += strnlen((const char *)bytes + at, size - at) + 1;
        else if (tag == TAG_CPU_ARCH)
            at++;
        else
            return tag == TAG_CPU_ARCH_PROFILE && bytes[at] == 'M';
    }
    return false;
}
