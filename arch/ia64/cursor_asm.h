/* The assembler macros that core/cursor.h asks for. A cursor is a frame. */
/* clang-format off */
#ifndef UNSPOOL_IA64_CURSOR_ASM_H
#define UNSPOOL_IA64_CURSOR_ASM_H

#include "asm.h"

.macro WITH_CURSOR name, target, then=0
WITH_FRAME \name, \target, \then
.endm

.macro SAME_AS name, target
FUNCTION \name
    br.sptk \target ;;
END \name
.endm

#endif
