/* Debian's libgcc does these on the FPU. The frames matter here, and the results do not. */
#define STAND_IN(name)                                                                             \
    __attribute__((used)) int name(void)                                                           \
    {                                                                                              \
        return 0;                                                                                  \
    }

#ifdef __mips_soft_float
STAND_IN(__mulsf3)
STAND_IN(__floatsisf)
STAND_IN(__fixsfsi)
#endif
