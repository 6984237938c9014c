"""What the build and the tests need to know about a target."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Libc:
    name: str
    flags: tuple[str, ...] = ()  # for compiling and linking
    link_flags: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()  # its port, and the board's glue
    packages: tuple[str, ...] = ()
    install: Callable[[], None] = lambda: None  # builds it, unless that has been done


NO_LIBC = Libc(
    "none",
    flags=("-ffreestanding",),
    link_flags=("-nostdlib",),
    libraries=("-lgcc",),
    sources=("port/boards/common/no_libc.c",),
)
NEWLIB_SOURCES = ("port/newlib/unspool_newlib.c", "port/boards/common/newlib_calls.c")
PICOLIBC_SOURCES = ("port/picolibc/unspool_picolibc.c", "port/boards/common/picolibc_calls.c")


@dataclass(frozen=True)
class Board:
    sources: tuple[str, ...]
    script: str
    qemu: tuple[str, ...]  # the program and its machine
    icount_shift: int
    flags: tuple[str, ...] = ()
    # What the emulator's exit status is made of: scale * code + offset.
    exit_scale: int = 1
    exit_offset: int = 0
    null_call_faults: bool = True  # not so where the reset vector is code at address 0

    @property
    def is_ski(self) -> bool:
        return self.qemu[0] == "bski"


@dataclass(frozen=True)
class Model:
    """One build of the library for the host, over a snapshot of a target's memory."""

    name: str
    folder: str  # under arch/
    macros: dict[str, int] = field(hash=False)

    @property
    def word_size(self) -> int:
        return self.macros["UNSPOOL_WORD_SIZE"]

    @property
    def native_format(self) -> str:
        if "UNSPOOL_IA64" in self.macros:
            return "ia64"
        return "exidx" if "UNSPOOL_ARM32" in self.macros else "eh_frame"


@dataclass(frozen=True)
class Target:
    name: str
    model: Model
    prefix: str  # of the GNU tools
    clang_target: str
    flags: tuple[str, ...]  # for everything that runs on it
    table_flags: tuple[str, ...]  # to make the compiler emit the native table
    board: Board
    packages: tuple[str, ...]
    link_flags: tuple[str, ...] = ()
    library_flags: tuple[str, ...] = ()
    cxx_flags: tuple[str, ...] = ()  # what code needs in order to call into libstdc++
    clang_flags: tuple[str, ...] = ()  # what makes clang match GCC's ABI
    libcs: tuple[Libc, ...] = (NO_LIBC,)  # the first is the default
    install: Callable[[], None] = lambda: None  # builds its compiler, if Debian has none

    def tool(self, name: str) -> str:
        return self.prefix + name

    def libc(self, name: str | None = None) -> Libc:
        return next(libc for libc in self.libcs if name in (None, libc.name))


def model(name: str, folder: str, word_size: int, big_endian: bool = False, **macros: int) -> Model:
    """Takes the macros of arch/select.h without their prefix."""
    macros |= {"SNAPSHOT": 1, "WORD_SIZE": word_size, "BIG_ENDIAN": int(big_endian)}
    return Model(name, folder, {f"UNSPOOL_{key}": value for key, value in macros.items()})
