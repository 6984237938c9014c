/* What any firmware writes once. */
#include <unspool.h>

#include "board.h"

UNSPOOL_RAM({board_ram_start, board_ram_end});

#ifndef TEST_TABLE_BYTES
#define TEST_TABLE_BYTES (512 * 1024)
#endif

#if defined(TEST_PACKED)
UNSPOOL_TABLE(TEST_TABLE_BYTES);
#elif defined(TEST_EH_FRAME)
UNSPOOL_EH_FRAME();
#endif

#ifdef TEST_CACHE_BYTES
UNSPOOL_CACHE(TEST_CACHE_BYTES);
#endif
