"""Scripts for tests/ia64/driver.c, which runs the IA-64 library on the host under sanitizers."""

import functools
import struct
from dataclasses import dataclass

from elftools.elf.elffile import ELFFile

from layout import BUILD, ROOT, SANITIZERS, WARNINGS
from support.firmware import run, scratch_path
from targets import MODELS

HERE = ROOT / "tests" / "ia64"
ANCHOR_SIZE = 48
CONTEXT = 0x7000_0000
FLOATS = [f"f{n}" for n in (*range(2, 6), *range(16, 32))]
# As the driver prints a frame. Its locals follow.
COLUMNS = [
    *("cfm", "ip", "sp", "ar.bsp", "pr", "ar.unat", "ar.lc", "ar.fpsr"),
    *("r4", "r5", "r6", "r7", "b1", "b2", "b3", "b4", "b5", *FLOATS),
]
# struct unspool_ia64_context
CONTEXT_WORDS = [
    *("r0", "gp", *(f"r{n}" for n in range(2, 12)), "sp", *(f"r{n}" for n in range(13, 32))),
    *(f"b{n}" for n in range(8)),
    *"pr ar.unat ar.lc ar.fpsr nat ar.pfs ccv rsc iip ipsr cfm ar.bsp isr ifa iim vector".split(),
]


@functools.cache
def driver():
    program = scratch_path("ia64 driver")
    macros = [f"-D{name}={value}" for name, value in MODELS["ia64"].macros.items()]
    library = BUILD / "host" / "sanitized" / "ia64" / "libunspool.a"
    run("gcc", "-g", *WARNINGS, *SANITIZERS, *macros, HERE / "driver.c", library, "-o", program)
    return program


def words(*values):
    return struct.pack(f"<{len(values)}Q", *(value % (1 << 64) for value in values))


def context_bytes(registers):
    ip = registers["ip"]
    named = registers | {"iip": ip & ~15, "ipsr": ip % 16 << 41}
    floats = (named.get(f"f{n}", 0).to_bytes(16, "little") for n in range(2, 32))
    return words(*(named.get(name, 0) for name in CONTEXT_WORDS)) + b"".join(floats)


def after(address, count):
    """The address `count` registers on, or back, in a backing store."""
    direction = 8 if count > 0 else -8
    for _ in range(abs(count)):
        address += direction
        if address % 512 == 504:
            address += direction
    return address


@dataclass
class Walk:
    frames: list  # the words of each frame's line
    stop: int
    traces: list  # cold and warm: the stop, then the addresses

    def column(self, name):
        return [int(frame[COLUMNS.index(name)], 16) for frame in self.frames]


class Script:
    """Starts with an ELF's image in memory."""

    def __init__(self, path, gp=0):
        self.lines = []
        self.context = bytes(8 * len(CONTEXT_WORDS) + 30 * 16)
        self.add("map", CONTEXT, len(self.context))
        with open(path, "rb") as file:
            elf = ELFFile(file)
            segment = next(each for each in elf.iter_segments() if each["p_type"] == "PT_LOAD")
            self.base, self.image = segment["p_vaddr"], segment.data()
            self.info, self.table = (
                range(section["sh_addr"], section["sh_addr"] + section["sh_size"])
                for section in map(elf.get_section_by_name, (".IA_64.unwind_info", ".IA_64.unwind"))
            )
            symbols = elf.get_section_by_name(".symtab").iter_symbols()
            self.symbols = {symbol.name: symbol["st_value"] for symbol in symbols}
        # What anchor.S makes the linker write.
        anchor = self.base + (len(self.image) + 7) // 8 * 8
        self.add("map", self.base, anchor + ANCHOR_SIZE - self.base)
        self.write(self.base, self.image)
        bounds = (self.info.start, self.info.stop, self.table.start, self.table.stop)
        self.write(anchor, words(anchor - self.base, anchor - gp, *bounds))
        self.add("anchor", anchor)

    def add(self, command, *numbers):
        self.lines.append(" ".join([command, *(f"{number:x}" for number in numbers)]))

    def write(self, address, data):
        self.lines.append(f"mem {address:x} {data.hex()}")

    def add_ram(self, start, end):
        self.add("map", start, end - start)
        self.add("ram", start, end)

    def walk(self, registers):
        """From an interrupted frame."""
        context = context_bytes(registers)
        for at in range(0, len(context), 32):
            if context[at : at + 32] != self.context[at : at + 32]:
                self.write(CONTEXT + at, context[at : at + 32])
        self.context = context
        self.add("walk", CONTEXT, registers["ar.bspstore"], registers.get("ar.rnat", 0))

    def output(self):
        return run(driver(), input="\n".join(self.lines) + "\n").stdout.splitlines()

    def walks(self):
        found, frames = [], []
        for line in self.output():
            kind, *rest = line.split()
            if kind == "frame":
                frames.append(rest)
            elif kind == "stop":
                found.append(Walk(frames, int(rest[0], 16), []))
                frames = []
            else:
                found[-1].traces.append([int(each, 16) for each in rest])
        return found
