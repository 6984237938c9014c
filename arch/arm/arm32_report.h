/* What the fault reports of Cortex-M and of Cortex-A and Cortex-R have in common. */
#ifndef UNSPOOL_ARM32_REPORT_H
#define UNSPOOL_ARM32_REPORT_H

#include "../../core/report.h"

UNSPOOL_INLINE void unspool_arm_report_registers(struct unspool_line *line,
                                                 const struct unspool_frame *frame)
{
    unspool_word values[UNSPOOL_ARM_REGISTERS];
    for (unsigned number = 0; number < UNSPOOL_ARM_REGISTERS; number++)
        values[number] = frame->reg[unspool_arch_column(number)];
    values[UNSPOOL_ARM_PC] = unspool_arch_code_address(values[UNSPOOL_ARM_PC]);
    unspool_report_registers(line, "r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 sp lr pc", values,
                             UNSPOOL_ARM_REGISTERS);
}

#endif
