"""The IA-64 descriptor decoder against `readelf -u`, at every instruction slot, on the host."""

import functools

import pytest

from ia64 import conventions
from ia64.host import HERE, Script, words
from ia64.recording import RECORDED
from support.firmware import run, scratch_path
from support.traces import STOP

FORMATS = {"R": 3, "P": 10, "B": 4, "X": 4}
COMPILED = ["preserved-O0", "preserved-O2", "epilogues-O2", "tail-O2"]
LAYOUT = """
SECTIONS {
    .text 0x100000 : { *(.text .rodata) handwritten_callee = .; }
    .IA_64.unwind_info : { *(.IA_64.unwind_info) }
    .IA_64.unwind : { *(.IA_64.unwind) }
}
"""


def assemble(*sources):
    objects = [scratch_path(source, suffix=".o") for source in sources]
    for source, output in zip(sources, objects):
        text = run("cpp", source).stdout
        run("ia64-linux-gnu-as", "--fatal-warnings", "-o", output, input=text)
    script, elf = scratch_path(LAYOUT, suffix=".ld"), scratch_path(sources, suffix=".elf")
    script.write_text(LAYOUT)
    run("ia64-linux-gnu-ld", "-n", "-T", script, *objects, "-o", elf)
    return elf


@functools.cache
def handwritten():
    return assemble(HERE / "handwritten.S", HERE / "descriptors.S")


def with_descriptors(*records, slots=300):
    """One function, whose descriptors are given byte by byte."""
    data = bytes(records) + bytes(-len(records) % 8)
    source = scratch_path(records, suffix=".S")
    source.write_text(
        f".text\nf: .skip {slots // 3 * 16}\nend:\n"
        '.section .IA_64.unwind_info, "a"\n.balign 8\n'
        f"info: data8 {1 << 48 | len(data) // 8}\ndata1 {', '.join(map(str, data))}\n"
        '.section .IA_64.unwind, "a", "unwind"\n'
        "data8 @segrel(f), @segrel(end), @segrel(info)\n"
    )
    return assemble(source)


def parse(line):
    return dict(pair.split("=") for pair in line.split())


def as_readelf_would(found, expected):
    """readelf keeps only five bits of an X record's target, which `expected` marks with "?"."""
    return {
        name: f"{place[0]}{int(place[1:]) % 32}?" if "?" in expected.get(name, "") else place
        for name, place in found.items()
    }


def compare(elf, predicates=1):
    script, expected = Script(elf), []
    for function in conventions.functions(elf)[0]:
        for pc, rule in zip(function.slots(), conventions.rules(function, predicates)):
            script.add("rule", pc, predicates)
            expected.append((pc, rule))
    assert expected
    for (pc, rule), line in zip(expected, script.output(), strict=True):
        assert as_readelf_would(parse(line), rule) == rule, f"at {pc:x}"


def test_every_format_is_compared():
    every = {f"{kind}{n + 1}" for kind, count in FORMATS.items() for n in range(count)}
    elves = [handwritten(), *(RECORDED / f"{name}.elf" for name in COMPILED)]
    assert set().union(*(conventions.functions(elf)[1] for elf in elves)) == every


@pytest.mark.parametrize("predicates", [1, 1 | 1 << 1 | 1 << 17, 1 | 1 << 2, (1 << 64) - 1])
def test_handwritten_descriptors(predicates):
    compare(handwritten(), predicates)


@pytest.mark.parametrize("name", COMPILED)
def test_compiled_descriptors(name):
    compare(RECORDED / f"{name}.elf")


def label(number):
    return 0xF0, number


PROLOGUE, BODY, EPILOGUE = 0x01, 0x21, (0xC0, 0)
RP_WHEN, PFS_WHEN, VARIABLE_FRAME, PR_WHEN, LC_WHEN = 0xE4, 0xE6, 0xE1, 0xE8, 0xEA
FRAME_OF_16 = (0xE0, 0, 1)


def test_registers_that_have_a_time_but_no_place_follow_the_last_one():
    compare(with_descriptors(0x06, LC_WHEN, 1, PFS_WHEN, 2, RP_WHEN, 3, VARIABLE_FRAME, 4, 0x25))
    compare(with_descriptors(0x44, 40, 5, PR_WHEN, 1, LC_WHEN, 2, 0x25))  # R2: rp in r40


def test_any_number_of_labels_of_one_state_fit():
    """As GCC writes a function with many exits."""
    exits = [(BODY, 0xF8, n, *label(n + 1), *EPILOGUE) for n in range(1, 120)]
    compare(with_descriptors(PROLOGUE, *FRAME_OF_16, BODY, *label(1), *EPILOGUE, *sum(exits, ())))


@pytest.mark.parametrize(
    "stop,records",
    [
        ("POOL_FULL", (PROLOGUE, *FRAME_OF_16) * 41),
        ("POOL_FULL", sum(((PROLOGUE, BODY, *label(n)) for n in range(9)), ())),
        ("BAD_TABLE", (BODY, 0xA5)),  # a copy of a state that has no label
        ("BAD_TABLE", (PROLOGUE, 0xFF, 3, ord("i"))),  # Linux's interruption frame
        ("BAD_TABLE", (PROLOGUE, 0xF0, 20, 0)),  # reserved in P8
        ("BAD_TABLE", (PROLOGUE, 0xB7, 0)),  # reserved in P3
        ("BAD_TABLE", (PROLOGUE, 0xFA, 9, 32, 0)),  # r9 is not preserved
        ("BAD_TABLE", (0x60, 0xFF, 0x7F, 0xB8)),  # a spill mask that is longer than the block
        ("BAD_TABLE", (PROLOGUE, 0xE0, 0, 0x80, 0x80, 0x20)),  # a frame of 8 MiB
        ("BAD_TABLE", (PROLOGUE, RP_WHEN, *[0x80] * 6)),
        ("BAD_TABLE", (0x50,)),
    ],
)
def test_what_cannot_be_decoded_is_named(stop, records):
    script = Script(with_descriptors(*records))
    script.add("rule", script.symbols["end"] - 16, 1)
    assert script.output() == [f"stop={STOP[stop]}"]


@pytest.mark.parametrize(
    "header", [2 << 48 | 1, 1 << 48 | 2, 1 << 48 | 0xFFFFFFFF], ids=["version", "length", "huge"]
)
def test_a_damaged_block_header_is_named(header):
    script = Script(with_descriptors(BODY))
    script.write(script.symbols["info"], words(header))
    script.add("rule", script.symbols["f"], 1)
    assert script.output() == [f"stop={STOP['BAD_TABLE']}"]
