"""The x86_64 target."""

from . import linux_compiler
from .model import Board, Target, model

PREFIX = "x86_64-linux-gnu-"
FLAGS = (*linux_compiler.FLAGS, "-mno-red-zone")

TARGETS = (
    Target(
        name="x86_64",
        model=model("x86_64", "x86_64", 8, X86_64=1),
        prefix=PREFIX,
        clang_target="x86_64-linux-gnu",
        flags=FLAGS,
        table_flags=linux_compiler.TABLE_FLAGS,
        link_flags=(*linux_compiler.LINK_FLAGS, "-Wl,-z,max-page-size=4096"),
        # Handlers do not save the vector registers, and kernels are linked at any address.
        library_flags=("-mgeneral-regs-only", "-fpie"),
        board=Board(
            sources=tuple(f"port/boards/pc/{each}" for each in ("board.c", "start.S")),
            script="port/boards/pc/pc.ld",
            qemu=(
                *("qemu-system-x86_64", "-M", "microvm,acpi=off,pic=off,pit=off,rtc=off"),
                *("-device", "isa-debug-exit,iobase=0xf4,iosize=4"),
            ),
            icount_shift=0,
            exit_scale=2,
            exit_offset=1,
        ),
        packages=("g++", "qemu-system-x86"),
        libcs=linux_compiler.libcs("x86_64", PREFIX, FLAGS, "x86_64"),
    ),
)
