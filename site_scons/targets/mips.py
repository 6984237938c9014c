"""The MIPS targets."""

from .model import Board, Target, model

# Debian's compilers are for Linux; these make them fit bare metal.
BARE = ("-fno-pic", "-fno-stack-protector", "-mno-abicalls", "-G0")
LINK = ("-static", "-no-pie", "-Wl,--eh-frame-hdr,--build-id=none,--no-warn-rwx-segments")

TARGETS = (
    Target(
        name="mips32el",
        model=model("mips32el", "mips", 4, MIPS=1),
        prefix="mipsel-linux-gnu-",
        clang_target="mipsel-linux-gnu",
        flags=("-march=mips32r2", *BARE),
        table_flags=("-fasynchronous-unwind-tables",),
        link_flags=LINK,
        board=Board(
            sources=("port/boards/malta/board.c", "port/boards/malta/start.S"),
            script="port/boards/malta/malta.ld",
            qemu=(
                "qemu-system-mipsel",
                "-M",
                "malta",
                "-cpu",
                "24Kf",
                "-vga",
                "none",
                "-semihosting",
            ),
            icount_shift=7,
        ),
        packages=("gcc-mipsel-linux-gnu", "qemu-system-mips"),
    ),
)
