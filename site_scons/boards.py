"""The command lines that build firmware for a target's board, and that run it."""

from layout import BUILD, ROOT, WARNINGS
from targets.model import Libc, Target

QEMU_FLAGS = ("-nic", "none", "-display", "none", "-monitor", "none", "-no-reboot")


def compile_flags(target: Target, libc: Libc) -> list[str]:
    return [
        *target.flags,
        *target.board.flags,
        *libc.flags,
        *WARNINGS,
        *("-g", "-ffunction-sections", "-fdata-sections", f"-ffile-prefix-map={ROOT}/="),
        *(f"-I{ROOT}/include", f"-I{ROOT}/port/boards"),
    ]


def board_sources(target: Target, libc: Libc) -> list[str]:
    return [*target.board.sources, "port/boards/common/start.c", *libc.sources]


def link_flags(target: Target, libc: Libc, script: str | None = None) -> list[str]:
    return [
        *target.flags,
        *target.link_flags,
        *libc.flags,
        *libc.link_flags,
        *(f"-L{ROOT}/port/boards", f"-L{BUILD / target.name}"),
        f"-T{script or ROOT / target.board.script}",
        "-Wl,--gc-sections,-z,noexecstack",
    ]


def qemu_command(target: Target, elf: str) -> list[str]:
    board = target.board
    if board.is_ski:
        return [*board.qemu, elf]
    icount = f"shift={board.icount_shift},sleep=off"
    return [*board.qemu, *QEMU_FLAGS, "-serial", "stdio", "-icount", icount, "-kernel", elf]
