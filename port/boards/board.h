/* What the examples and tests need from a board that QEMU emulates. */
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* From the linker script. Any access to `board_unmapped` faults. */
extern char board_ram_start[], board_ram_end[], board_unmapped[];

void board_write(const char *text, size_t length);
__attribute__((noreturn)) void board_exit(int status);

/* Under -icount this grows in proportion to the instructions run, modulo BOARD_TICK_RANGE. */
#define BOARD_TICK_RANGE (1UL << 24)
uint32_t board_ticks(void);

/* Runs `handler` in an interrupt, before returning. It can be called once more from there. */
void board_interrupt(void (*handler)(void));

/* Runs `handler` in an interrupt, once, after `ticks`. */
void board_set_timer(uint32_t ticks, void (*handler)(void));

/* Starts `entry` as an RTOS starts a task: on its own stack, with a planted return address. */
__attribute__((noreturn)) void board_run_task(void (*entry)(void), void *stack_top,
                                              uintptr_t return_address);

/* For a board's reset code: sets up C, runs main() and exits with its result. */
__attribute__((noreturn)) void board_start(void);

/* For board_start(), from the board. */
void board_init(void);

#ifdef __cplusplus
}
#endif

#endif
