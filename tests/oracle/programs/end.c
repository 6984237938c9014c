#include "oracle_program.h"

__attribute__((used, section(".noinit"))) volatile uint32_t oracle_choice;

FRAME void oracle_end(void)
{
    board_exit(0);
}
