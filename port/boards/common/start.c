#include "board.h"

extern char board_data_load[], board_data_start[], board_data_end[];
extern char board_bss_start[], board_bss_end[];
extern void (*const board_init_array_start[])(void);
extern void (*const board_init_array_end[])(void);

int main(void);

/* A board overrides this where library code needs more than a plain call. */
__attribute__((weak)) void board_construct(void (*constructor)(void))
{
    constructor();
}

__attribute__((used)) void board_start(void)
{
    const char *from = board_data_load;
    for (volatile char *to = board_data_start; to != board_data_end; to++)
        *to = *from++;
    for (volatile uint32_t *to = (uint32_t *)board_bss_start; (char *)to != board_bss_end; to++)
        *to = 0;
    board_init();
    for (void (*const *call)(void) = board_init_array_start; call != board_init_array_end; call++)
        board_construct(*call);
    board_exit(main());
}
