/* What the linker knows of the image; image.h names the words. Unwind tables count from the start
 * of a segment, which no symbol marks, so the anchor lies in that segment and measures itself. */
#include "../select.h"

#if UNSPOOL_IA64
    .section .IA_64.unwind_info.anchor, "a", @progbits
    .balign 8
    .global unspool_ia64_anchor
    .type unspool_ia64_anchor, @object
unspool_ia64_anchor:
    data8 @segrel(unspool_ia64_anchor), @gprel(unspool_ia64_anchor)
    data8 __ia64_unwind_info_start, __ia64_unwind_info_end
    data8 __ia64_unwind_start, __ia64_unwind_end
    .size unspool_ia64_anchor, . - unspool_ia64_anchor
#endif
