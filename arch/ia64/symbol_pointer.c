/* Makes unspool_find_symbol() give a function as a descriptor. Where the linker has made one,
 * `unspool pack` has stored that one's address in place of the code's. */
#include "../../core/arch.h"

#if UNSPOOL_IA64
#include "../../include/unspool_ia64.h"
#include "places.h"

bool unspool_arch_make_pointer(uintptr_t *address)
{
    struct unspool_location location;
    if (*address % UNSPOOL_IA64_BUNDLE != 0 ||
        !unspool_locate(*address, UNSPOOL_OUTERMOST, &location) || location.start != *address)
        return true;
    *address = (uintptr_t)unspool_ia64_function_at(*address);
    return *address != 0;
}
#endif
