"""The Cortex-A, Cortex-R and AArch64 targets."""

from dataclasses import replace

from . import linux_compiler
from .cortex_m import ARM_LIBCS
from .model import Board, Target, model

COMMON = ("port/boards/common/pl011.c",)
START = "port/boards/cortex_ar/start.S"

VERSATILE = Board(
    sources=(*COMMON, START, "port/boards/versatile/board.c"),
    script="port/boards/versatile/versatile.ld",
    qemu=(
        *("qemu-system-arm", "-M", "versatilepb", "-cpu", "cortex-r5", "-semihosting"),
        *("-audiodev", "none,id=snd", "-global", "pl041.audiodev=snd"),
    ),
    icount_shift=7,
    flags=("-DBOARD_UART=0x101f1000",),
)


def virt(emulator: str, cpu: str, *start: str) -> Board:
    return Board(
        sources=(*COMMON, *start, "port/boards/virt/board.c"),
        script="port/boards/virt/virt.ld",
        qemu=(emulator, "-M", "virt", "-cpu", cpu, "-semihosting"),
        icount_shift=4,
        flags=("-DBOARD_UART=0x09000000",),
    )


def arm32(name: str, flags: str, on: Board, *tuning: str) -> Target:
    return Target(
        name=name,
        model=model("cortex_ar", "arm", 4, ARM32=1, CORTEX_AR=1),
        prefix="arm-none-eabi-",
        clang_target="arm-none-eabi",
        flags=(f"-mcpu={name}", *flags.split()),
        table_flags=("-funwind-tables",),
        # A report must work with the FPU off, and with the MMU off, when alignment matters.
        library_flags=("-mgeneral-regs-only", "-mno-unaligned-access", *tuning),
        board=on,
        packages=("gcc-arm-none-eabi", "qemu-system-arm"),
        clang_flags=("-fshort-enums",),
        libcs=ARM_LIBCS,
    )


AARCH64_FLAGS = (*linux_compiler.FLAGS, "-mno-outline-atomics")
AARCH64_PICOLIBC = replace(
    next(libc for libc in ARM_LIBCS if libc.name == "picolibc"),
    packages=("picolibc-aarch64-linux-gnu",),
)

TARGETS = (
    arm32("cortex-r5", "-mthumb", VERSATILE),
    arm32(
        "cortex-a15",
        "-marm -mfloat-abi=hard -mfpu=neon-vfpv4",
        virt("qemu-system-arm", "cortex-a15", START, "port/boards/virt/start_arm.S"),
        "-mtune=generic-armv7-a",  # one push and one pop, in place of a store and a load a pair
    ),
    Target(
        name="aarch64",
        model=model("aarch64", "arm", 8, AARCH64=1),
        prefix="aarch64-linux-gnu-",
        clang_target="aarch64-linux-gnu",
        flags=AARCH64_FLAGS,
        table_flags=("-fasynchronous-unwind-tables",),
        link_flags=(
            *("-static", "-no-pie"),
            "-Wl,--eh-frame-hdr,--build-id=none,--no-warn-rwx-segments",
        ),
        library_flags=("-mgeneral-regs-only", "-mstrict-align"),
        board=virt("qemu-system-aarch64", "cortex-a53", "port/boards/virt/start_aarch64.S"),
        packages=("g++-aarch64-linux-gnu", "qemu-system-arm"),
        libcs=(
            AARCH64_PICOLIBC,
            *linux_compiler.libcs("aarch64", "aarch64-linux-gnu-", AARCH64_FLAGS, "none"),
        ),
    ),
)
