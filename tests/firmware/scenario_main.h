/* For the firmware that tests/support/scenario.py runs. */
#ifndef SCENARIO_MAIN_H
#define SCENARIO_MAIN_H

#include "testing.h"

extern volatile int sink;

/* Prints what unspool_backtrace() finds, cold and warm, then a report. */
void trace_both_ways(void);

/* Where a task's stack starts. It grows down to `task_stack`. */
extern char task_stack[4096];
#define TASK_STACK_TOP (task_stack + sizeof task_stack - 64)

#endif
