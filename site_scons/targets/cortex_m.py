"""The Cortex-M targets."""

from .model import NEWLIB_SOURCES, NO_LIBC, PICOLIBC_SOURCES, Board, Libc, Target, model

ARM_LIBCS = (
    Libc(
        "newlib",
        link_flags=("-nostartfiles",),
        sources=NEWLIB_SOURCES,
        packages=("libnewlib-arm-none-eabi",),
    ),
    Libc(
        "picolibc",
        flags=("--specs=picolibc.specs",),
        link_flags=("-nostartfiles",),
        sources=PICOLIBC_SOURCES,
        packages=("picolibc-arm-none-eabi",),
    ),
    NO_LIBC,
)

# Armv8-M's exception frames are a superset of the others'.
MODEL = model("cortex_m", "arm", 4, ARM32=1, CORTEX_M=8)


def board(machine: str, memory: str, uart: str) -> Board:
    return Board(
        sources=("port/boards/cortex_m/board.c", "port/boards/cortex_m/task.S"),
        script=f"port/boards/cortex_m/{memory}.ld",
        qemu=("qemu-system-arm", "-M", machine, "-semihosting"),
        icount_shift=7,
        flags=(f"-DBOARD_UART={uart}",),
    )


def target(name: str, flags: str, on: Board) -> Target:
    return Target(
        name=name,
        model=MODEL,
        prefix="arm-none-eabi-",
        clang_target="arm-none-eabi",
        flags=("-mthumb", *flags.split()),
        table_flags=("-funwind-tables",),
        board=on,
        packages=("gcc-arm-none-eabi", "qemu-system-arm"),
        clang_flags=("-fshort-enums",),
        libcs=ARM_LIBCS,
    )


# A real Cortex-M0, which faults on unaligned access, with its memories enlarged.
MICROBIT = Board(
    sources=("port/boards/cortex_m/board.c", "port/boards/cortex_m/task.S"),
    script="port/boards/cortex_m/mps2.ld",
    qemu=(
        *("qemu-system-arm", "-M", "microbit", "-semihosting"),
        *("-global", "nrf51-soc.flash-size=0x400000", "-global", "nrf51-soc.sram-size=0x400000"),
    ),
    icount_shift=7,
    flags=("-DBOARD_NRF_UART=0x40002000",),
)
HARD_FLOAT = "-mfloat-abi=hard -mfpu="

TARGETS = (
    target("cortex-m0", "-mcpu=cortex-m0", MICROBIT),
    target("cortex-m3", "-mcpu=cortex-m3", board("mps2-an385", "mps2", "0x40004000")),
    target(
        "cortex-m4f",
        f"-mcpu=cortex-m4 {HARD_FLOAT}fpv4-sp-d16",
        board("mps2-an386", "mps2", "0x40004000"),
    ),
    target(
        "cortex-m33",
        f"-mcpu=cortex-m33 {HARD_FLOAT}fpv5-sp-d16",
        board("mps2-an505", "mps2_an505", "0x40200000"),
    ),
)
