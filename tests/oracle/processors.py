"""What the oracle must know of a processor. A new one needs only an entry here."""

import re
from dataclasses import dataclass

CONDITION = "(?:eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?"


@dataclass(frozen=True)
class Processor:
    # In the log of `qemu -d cpu`: how a record opens, and what comes before each value.
    opening: str
    pc: str
    registers: tuple  # by DWARF number
    # Patterns of objdump's mnemonics.
    call: str
    has_delay_slot: str = "$^"
    mode: str | None = None  # in a record, says that pc has its mode bit
    sp: int = 0  # DWARF's numbers
    link: int | None = None
    preserved: tuple = ()


ARM32 = Processor(
    opening="R00=",
    pc="R15=",
    registers=tuple(f"R{number:02}=" for number in range(16)),
    call=rf"blx?{CONDITION}(\.[nw])?$",
    mode=" T ",
    sp=13,
    link=14,
    preserved=tuple(range(4, 12)),
)
AARCH64 = Processor(
    opening=" PC=",
    pc=" PC=",
    registers=(*(f"X{number:02}=" for number in range(31)), " SP="),
    call=r"blr?(a[ab]z?)?$",
    sp=31,
    link=30,
    preserved=tuple(range(19, 30)),
)
MIPS_NAMES = "r0 at v0 v1 a0 a1 a2 a3 t0 t1 t2 t3 t4 t5 t6 t7 s0 s1 s2 s3 s4 s5 s6 s7 t8 t9 k0 k1"
MIPS = Processor(
    opening="pc=0x",
    pc="pc=0x",
    registers=tuple(f" {name} " for name in (*MIPS_NAMES.split(), "gp", "sp", "s8", "ra")),
    call=r"(jalr?|bal|b(gez|ltz)all?)(\.hb)?$",
    has_delay_slot=r"(j|b(?!reak))",
    sp=29,
    link=31,
    preserved=(*range(16, 24), 30),
)
X86_64 = Processor(
    opening="RAX=",
    pc="RIP=",
    registers=(
        *(f"R{name}=" for name in "AX DX CX BX SI DI BP SP".split()),
        *(f"R{number:<2}=" for number in range(8, 16)),
    ),
    call=r"callq?$",
    sp=7,
    preserved=(3, 6, 12, 13, 14, 15),
)
PROCESSORS = {"ARM32": ARM32, "AARCH64": AARCH64, "MIPS": MIPS, "X86_64": X86_64}

# The boards' code that an interrupt enters first.
VECTORS = re.compile(r"(board_)?vectors|board_irq|(soft|timer)_interrupt|.*_exception_stubs")
# It runs with interrupts off and the interrupted registers half saved, so no walk starts in it.
UNSEEN = re.compile(r"(board_)?vectors|board_irq|.*_exception_(stubs|entry)|.*_complete_context")


def processor_of(target):
    return next(each for key, each in PROCESSORS.items() if f"UNSPOOL_{key}" in target.model.macros)
