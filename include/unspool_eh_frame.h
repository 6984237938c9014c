/* For UNSPOOL_EH_FRAME() on 32-bit ARM: `-g -include unspool_eh_frame.h` makes GCC emit .eh_frame,
 * for which it has no option. clang has one, -fdwarf-exceptions. */
#ifdef __ASSEMBLER__
/* clang-format off */
.cfi_sections .eh_frame, .debug_frame
/* clang-format on */
#else
__asm__(".cfi_sections .eh_frame, .debug_frame");
#endif
