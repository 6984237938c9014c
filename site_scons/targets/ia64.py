"""The IA-64 target. Its board is the Ski simulator, which only the user can install."""

import ia64_toolchain as toolchain
import newlib

from .model import NEWLIB_SOURCES, NO_LIBC, Board, Libc, Target, model

NEWLIB = Libc(
    "newlib",
    flags=toolchain.NEWLIB.compile_flags,
    link_flags=(*toolchain.NEWLIB.link_flags, f"-L{toolchain.CXX_LIBRARIES}"),
    sources=NEWLIB_SOURCES,
    packages=newlib.PACKAGES,
    install=toolchain.install_libraries,
)

TARGETS = (
    Target(
        name="ia64",
        model=model("ia64", "ia64", 8, IA64=1),
        prefix=f"{toolchain.TRIPLE}-",
        clang_target="",
        flags=toolchain.FLAGS,
        table_flags=toolchain.TABLE_FLAGS,
        link_flags=("-Wl,--no-warn-rwx-segments",),
        library_flags=(
            "-Wa,--fatal-warnings",  # it only warns of a missing stop between instruction groups
            # The library's loops are short, and its checks nearly always pass.
            *("-fno-branch-count-reg", "-fno-align-loops", "-fno-align-functions"),
            "--param=logical-op-non-short-circuit=0",
        ),
        board=Board(
            sources=("port/boards/ski/board.c", "port/boards/ski/start.S"),
            script="port/boards/ski/ski.ld",
            qemu=("bski", "-noconsole", "-palen", "50"),  # the physical addresses of an Itanium 2
            icount_shift=0,
        ),
        packages=toolchain.PACKAGES,
        libcs=(NEWLIB, NO_LIBC),
        install=toolchain.install_compiler,
    ),
)
