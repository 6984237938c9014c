/* Installed as libunspool_eh.a. An ordinary archive would lose to libstdc++ and libgcc in firmware
 * whose only throws are inside libstdc++; core/eh/runtime.c says how this one wins. */
EXTERN(unspool_eh_runtime)
INPUT(-lunspool_eh_objects)
