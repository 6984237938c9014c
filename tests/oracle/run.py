"""Builds a program with every kind of table, and has the oracle judge the traces in it."""

import functools
import io
import json
import re
from dataclasses import dataclass

from elftools.elf.elffile import ELFFile

import boards
from layout import BUILD
from oracle.processors import UNSEEN, VECTORS, processor_of
from support.firmware import TOOL, build, run, scratch_path, table_flags
from targets import TARGETS

PROGRAMS = "tests/oracle/programs"
ENDS = ("oracle_end", "HardFault_Handler", "board_fault")
SILENT = ("-serial", "null")
INSTRUCTION = re.compile(r"\s*([0-9a-f]+):\t([0-9a-f ]+)\t(?:(?:addr32|notrack) )?(\S+)\s*(.*)")
LABEL = re.compile(r"([0-9a-f]+) <(.*)>:")
FDE = re.compile(r"^(\w+) \w+ \w+ FDE cie=\w+ pc=(\w+)", re.MULTILINE)
NOT_CALLED = re.compile(r"board_reset|.*_exception_(entry|stubs)")
DIRECT = re.compile(r"([0-9a-f]+) <([^>+]*)(\+.*)?>")


@dataclass(frozen=True)
class Instruction:
    address: int
    size: int
    mnemonic: str
    operands: str
    function: str

    def __str__(self):
        return f"{self.address:#x} in {self.function}: {self.mnemonic} {self.operands}"


@functools.cache
def disassemble(firmware):
    """objdump's instructions, by address."""
    mask = (1 << 8 * firmware.target.model.word_size) - 1
    listing = run(firmware.target.tool("objdump"), "-dzw", "--insn-width=16", firmware.elf).stdout
    instructions, function = {}, None
    for line in listing.splitlines():
        if found := INSTRUCTION.match(line):
            address, size = int(found[1], 16) & mask, len(found[2].replace(" ", "")) // 2
            instructions[address] = Instruction(address, size, found[3], found[4], function)
        elif found := LABEL.match(line):
            function = found[2]
    return instructions


@functools.cache
def function_names(firmware):
    """Not the labels within assembly, to which `bl` may be no more than a jump."""
    listing = run(firmware.target.tool("readelf"), "-sW", firmware.elf).stdout
    return {line.split()[-1] for line in listing.splitlines() if " FUNC " in line}


def describe_call(firmware, call, delay):
    """Its address, where it returns, if it is local, and the callee if it returns elsewhere."""
    direct = DIRECT.match(call.operands)
    inside = direct and (direct[3] or direct[2] not in function_names(firmware))
    is_local = bool(inside and not direct[2].endswith("veneer"))
    start = size = 0
    if direct and direct[2].startswith("__gnu_thumb1_case"):
        start, size = firmware.symbols[direct[2]]
    return (
        f"{call.address} {call.address + call.size + delay} {int(is_local)} {start} {start + size}"
    )


def make_plan(firmware, tables, qemu_flags=(), patience=2**62, stacks=False):
    target, symbols = firmware.target, firmware.symbols
    processor = processor_of(target)
    code = [each for each in disassemble(firmware).values() if not each.mnemonic.startswith(".")]
    is_call, has_delay_slot = map(re.compile, (processor.call, processor.has_delay_slot))
    delayed = {each.address for each in code if has_delay_slot.match(each.mnemonic)}
    linked = {
        each.address + 4 for each in code if (each.mnemonic, each.operands) == ("mov", "lr, pc")
    }
    is_vector, is_unseen = (functools.cache(each.fullmatch) for each in (VECTORS, UNSEEN))
    # A Cortex-M enters ordinary functions; the other boards' handlers of those names are called.
    is_cortex_m = "UNSPOOL_CORTEX_M" in target.model.macros
    vectors = [
        each.address
        for each in code
        if is_vector(each.function)
        and is_cortex_m == each.function.endswith("_interrupt")
        and (not is_cortex_m or each.address == symbols[each.function][0])
    ]
    logged = [f"{code[0].address:#x}..{code[-1].address:#x}"]
    plan = {
        # No -icount: with it, QEMU can hang at a breakpoint. The programs use no timer.
        "qemu": [
            *target.board.qemu,
            *boards.QEMU_FLAGS,
            *SILENT,
            "-kernel",
            firmware.elf,
            *qemu_flags,
        ],
        "logged": logged,
        "opening": [processor.opening],
        "pc": [processor.pc],
        "registers": processor.registers,
        "preserved": processor.preserved,
        "mode": [processor.mode] if processor.mode else [],
        "calls": [
            describe_call(firmware, each, 4 * (each.address in delayed))
            for each in code
            if is_call.match(each.mnemonic) or each.address in linked
        ],
        "delay_slots": [address + 4 for address in delayed],
        "vectors": vectors,
        "unseen": [each.address for each in code if is_unseen(each.function)],
        "first": [symbols["main"][0]],
        "last": [symbols[name][0] for name in ENDS if name in symbols],
        "patience": [patience],
        "stacks": [int(stacks)],
        "ram_start": [symbols["board_ram_start"][0]],
        "ram_end": [symbols["board_ram_end"][0]],
        "tables": [f"{name} {kind} {elf}" for name, (kind, elf) in tables.items()],
    }
    path = scratch_path(plan, suffix=".plan")
    lines = [f"{key}={''.join(f'{each};' for each in values)}" for key, values in plan.items()]
    path.write_text("\n".join(["[plan]", *lines, ""]).replace(" ", r"\s"))
    return path


def consult(firmware, tables, **options):
    oracle = BUILD / "host" / "oracle" / firmware.target.model.name
    return run(oracle, make_plan(firmware, tables, **options)).stdout.splitlines()


def build_program(target, sources, libc, compiler, flags, table="packed"):
    """One image with all the tables, so that one run serves them all."""
    target = TARGETS[target]
    native, _ = table_flags(target, "native")
    eh_frame, link_flags = table_flags(target, "eh_frame")
    eh_frame = [flag for flag in eh_frame if not flag.startswith("-D")]
    libc = target.libc(libc).name
    if compiler == "clang" and "-flto" in flags:
        plugin = run("clang", "-print-resource-dir").stdout.strip() + "/../../LLVMgold.so"
        link_flags = (*link_flags, f"-Wl,-plugin,{plugin}")
    return build(
        target,
        *(f"{PROGRAMS}/{source}" for source in (*sources, "end.c")),
        libc=libc,
        table=table,
        compiler=compiler,
        flags=(*flags, *native, *eh_frame, "-DTEST_TABLE_BYTES=65536"),
        link_flags=(*link_flags, *(["-Wl,-u,unspool_table"] if table == "packed" else [])),
        libraries=("-lunspool", *(["-lm"] if libc != "none" else [])),
    )


@functools.cache
def all_tables(firmware, compiler="gcc"):
    """Each table's name, format and ELF."""
    native = firmware.target.model.native_format
    # On ARM, clang emits one of the linker's two tables or the other.
    kinds = (native, "eh_frame" if compiler == "gcc" else native, "packed")
    tables = {kind: (kind, firmware.elf) for kind in kinds}
    return {**tables, "stripped": ("packed", packed_without_information(firmware))}


def packed_without_information(firmware):
    """A copy that is packed from its instructions, but for the reset and exception entries."""
    target, path = firmware.target, firmware.elf.with_suffix(".stripped")
    run(target.tool("objcopy"), "--strip-debug", firmware.elf, path)
    contents = bytearray(path.read_bytes())
    sections = {each.name: each for each in ELFFile(io.BytesIO(contents)).iter_sections()}

    def clear(section, offset, size):
        start = sections[section]["sh_offset"] + offset
        contents[start : start + size] = bytes(size)  # noqa: E203

    if ".ARM.exidx" in sections:
        clear(".ARM.exidx", 0, sections[".ARM.exidx"]["sh_size"])
    kept = {start for name, (start, _) in firmware.symbols.items() if NOT_CALLED.fullmatch(name)}
    for offset, start in FDE.findall(run(target.tool("readelf"), "-wF", path).stdout):
        if int(start, 16) not in kept:
            clear(".eh_frame", int(offset, 16) + 12, 4)  # the length of its code
    path.write_bytes(contents)
    run(TOOL, "pack", "--from-code", path)
    return path


@dataclass
class Result:
    firmware: object
    tables: list
    instructions: int  # that ran
    points: list  # their distinct addresses
    findings: list  # of main.c, for every trace that is not complete and right

    def select(self, table, *verdicts):
        """A finding for each instruction at which either walker has one of the verdicts."""
        chosen = (each for each in self.findings if each["table"] == table)
        return list(
            {each["address"]: each for each in chosen if each["verdict"] in verdicts}.values()
        )

    def wrong(self, table):
        return self.select(table, "wrong", "register")

    def incomplete(self, table):
        return self.select(table, "wrong", "stopped")

    def share_complete(self, table):
        return 1 - len(self.incomplete(table)) / len(self.points)

    def instruction(self, finding):
        return disassemble(self.firmware)[finding["address"]]

    def explain(self, finding):
        def names(pcs):
            return " ".join(f"{self.firmware.function_at(pc - 1)}@{pc:x}" for pc in pcs[:4])

        return (
            f"{finding['table']}, {finding['walker']}: {finding['verdict']} at "
            f"{self.instruction(finding)}; "
            f"got {names(finding['trace'][1:])} ({finding['why']}), "
            f"ran {names(finding['callers'])}"
        )


def judge(firmware, tables, **options):
    *findings, totals = map(json.loads, consult(firmware, tables, **options))
    return Result(firmware, list(tables), totals["instructions"], totals["points"], findings)


def choose(firmware, number):
    """QEMU's flags that set `oracle_choice`."""
    address = firmware.symbols["oracle_choice"][0]
    if firmware.target.model.folder == "mips":
        address &= 0x1FFFFFFF
    order = "on" if firmware.target.model.macros["UNSPOOL_BIG_ENDIAN"] else "off"
    return ("-device", f"loader,addr={address:#x},data={number},data-len=4,data-be={order}")


@dataclass(frozen=True)
class Case:
    target: str
    program: str
    compiler: str = "gcc"
    level: str = "O2"
    libc: str | None = None

    def __str__(self):
        parts = (self.target, self.program.split(".")[0], self.compiler, self.level, self.libc)
        return "-".join(filter(None, parts))

    def build(self, *more, **options):
        flags = ("-O2", "-flto") if self.level == "lto" else (f"-{self.level}",)
        sources = (self.program, *more)
        return build_program(self.target, sources, self.libc, self.compiler, flags, **options)

    def judge(self, **options):
        firmware = self.build()
        return judge(firmware, all_tables(firmware, self.compiler), **options)
