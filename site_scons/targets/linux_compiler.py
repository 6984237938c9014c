"""What makes Debian's compilers for Linux fit bare metal."""

import newlib

from .model import NEWLIB_SOURCES, NO_LIBC, Libc

FLAGS = ("-fno-pic", "-fno-stack-protector")
TABLE_FLAGS = ("-fasynchronous-unwind-tables",)
LINK_FLAGS = ("-static", "-no-pie", "-Wl,--eh-frame-hdr,--build-id=none,--no-warn-rwx-segments")


def libcs(
    name: str, prefix: str, flags: tuple[str, ...], machine: str, cxx_flags: tuple[str, ...] = ()
) -> tuple[Libc, ...]:
    """newlib, with the compiler's own C++ runtime on top of it; and none."""
    built = newlib.Newlib(name, prefix, flags + TABLE_FLAGS, machine, True, cxx_flags)
    libc = Libc(
        "newlib",
        flags=built.compile_flags,
        link_flags=built.link_flags,
        sources=(*NEWLIB_SOURCES, "port/boards/common/linux_runtime_calls.c"),
        packages=newlib.PACKAGES,
        install=built.install,
    )
    return libc, NO_LIBC
