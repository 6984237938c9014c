/* .ARM.attributes, which elfutils has no public reader for. */
#ifndef TOOLS_ARM_ATTRIBUTES_H
#define TOOLS_ARM_ATTRIBUTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool arm_attributes_say_cortex_m(const uint8_t *bytes, size_t size);

#endif
