"""Reads a recorded run, and keeps the call stack that it implies; see recorded/README.md."""

from .host import COLUMNS, FLOATS, HERE, Script, after

RECORDED = HERE / "recorded"
NAMES = sorted(path.stem for path in RECORDED.glob("*.steps"))
RAM = (0x188000, 0x1A0000)  # the backing store, then the memory stack
SCRATCH_PREDICATES = 0xFFC0


def steps(name):
    """Each step's kind, the registers that it sets, and its writes."""
    for text in (RECORDED / f"{name}.steps").read_text().split("step")[1:]:
        kind, *lines = text.splitlines()
        rows = [line.split() for line in lines]
        registers = {row[1]: int(row[2], 16) for row in rows if row[0] == "reg"}
        writes = [(int(row[1], 16), bytes.fromhex(row[2])) for row in rows if row[0] == "mem"]
        yield kind.strip(), registers, writes


def inexact(name):
    path = RECORDED / f"{name}.inexact"
    rows = map(str.split, path.read_text().splitlines() if path.exists() else ())
    return {int(row[0], 16): row[1:] for row in rows}


class Machine:
    """Plays a run into a script."""

    def __init__(self, name):
        self.name = name
        self.script = Script(RECORDED / f"{name}.elf")
        self.script.add_ram(*RAM)
        self.registers = {}
        self.memory = bytearray(RAM[1] - RAM[0])
        self.callers = []  # as the driver should print them, innermost first

    def play(self):
        """Yields before each instruction."""
        for kind, registers, writes in steps(self.name):
            self.registers |= registers
            for address, data in writes:
                self.script.write(address, data)
                self.memory[address - RAM[0] : address - RAM[0] + len(data)] = data
            if kind == "call":
                self.callers = [self.caller(), *self.callers]
            elif kind == "ret":
                self.callers = self.callers[1:]
            yield

    def load(self, address):
        return int.from_bytes(self.memory[address - RAM[0] :][:8], "little")

    def stacked(self, address):
        collection = address | 504
        flushed = collection < self.registers["ar.bspstore"]
        nats = self.load(collection) if flushed else self.registers["ar.rnat"]
        return f"{self.load(address):x}" + "n" * (nats >> address // 8 % 64 & 1)

    def caller(self):
        """Just after a call."""
        now = self.registers
        local_count = now["ar.pfs"] >> 7 & 127
        bsp = after(now["ar.bsp"], -local_count)
        frame = now | {"ip": now["b0"], "cfm": now["ar.pfs"] % (1 << 38), "ar.bsp": bsp}
        frame["pr"] &= ~SCRATCH_PREDICATES
        texts = {name: f"{frame[name]:{'017' if name in FLOATS else ''}x}" for name in COLUMNS}
        for number in range(4, 8):
            texts[f"r{number}"] += "n" * (now["nat"] >> number & 1)
        rotating, turn = (frame["cfm"] >> 14 & 15) * 8, frame["cfm"] >> 18 & 127
        order = [(i + turn) % rotating if i < rotating else i for i in range(local_count)]
        return [*texts.values(), *(self.stacked(after(bsp, i)) for i in order)]
