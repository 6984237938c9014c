"""The MIPS targets."""

from . import linux_compiler
from .model import Board, Target, model

# Debian's libgcc and libstdc++ are position-independent, so C++ has to call them through t9.
CXX_FLAGS = ("-mabicalls", "-mplt", "-msym32")


def target(name: str, triple: str, machine: str, cpu: str, isa: str) -> Target:
    word_size = 8 if "64" in isa else 4
    flags = (f"-march={isa}", *linux_compiler.FLAGS, "-mno-abicalls", "-G0", "-mno-gpopt")
    return Target(
        name=name,
        model=model(name, "mips", word_size, big_endian=name.endswith("eb"), MIPS=1),
        prefix=f"{triple}-",
        clang_target=triple,
        flags=flags,
        table_flags=linux_compiler.TABLE_FLAGS,
        link_flags=(*linux_compiler.LINK_FLAGS, "-Wl,--no-warn-mismatch"),  # of PIC with non-PIC
        cxx_flags=CXX_FLAGS,
        board=Board(
            sources=("port/boards/malta/board.c", "port/boards/malta/start.S"),
            script=f"port/boards/malta/malta{8 * word_size}.ld",
            qemu=(f"qemu-system-{machine}", *f"-M malta -cpu {cpu} -vga none -semihosting".split()),
            icount_shift=7,
        ),
        packages=(f"g++-{triple}", "qemu-system-mips"),
        libcs=linux_compiler.libcs(name, f"{triple}-", flags, "mips", CXX_FLAGS),
    )


TARGETS = (
    target("mips32el", "mipsel-linux-gnu", "mipsel", "24Kf", "mips32r2"),
    target("mips32eb", "mips-linux-gnu", "mips", "24Kf", "mips32r2"),
    target("mips64el", "mips64el-linux-gnuabi64", "mips64el", "MIPS64R2-generic", "mips64r2"),
)
