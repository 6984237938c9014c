"""What is particular to MIPS: causes, delay slots, MIPS16, microMIPS and soft float."""

import dataclasses
import re

import pytest

from layout import library_sources
from support.firmware import build, run
from support.report import only_report
from support.scenario import MAIN, play
from support.traces import own_frames, printed_traces
from targets import TARGETS
from test_readelf import own_rows

ALL = ["mips32el", "mips32eb", "mips64el"]
TABLES = ["native", "packed"]


def faults(target, scenario, *more, **options):
    return play(target, ["mips/faults.c", *more], scenario, **options)


def address_text(outcome, symbol, offset=0):
    return f"0x{outcome.address(symbol) + offset:0{2 * outcome.firmware.target.model.word_size}x}"


@pytest.mark.parametrize("target", ["mips32eb", "mips64el"])
@pytest.mark.parametrize(
    "scenario,headline,where",
    [
        ("unmapped_load", "2: no mapping reading", ("board_unmapped", 4)),
        ("unmapped_store", "3: no mapping writing", ("board_unmapped", 8)),
        ("misaligned_load", "4: misaligned or privileged address reading", ("task_stack", 1)),
        ("misaligned_store", "5: misaligned or privileged address writing", ("task_stack", 1)),
        ("system_call", "8: system call", None),
        ("breakpoint", "9: breakpoint", None),
        ("undefined", "10: undefined instruction", None),
        ("fpu_off", "11: FPU or coprocessor is off", None),
        ("overflow", "12: integer overflow", None),
    ],
)
def test_the_cause_is_in_plain_words(target, scenario, headline, where):
    outcome = faults(target, scenario)
    address = f" {address_text(outcome, *where)}" if where else ""
    assert outcome.report.headline == f"exception {headline}{address}"
    assert outcome.report.frames[0].pc == outcome.address(f"{scenario}_at")
    assert outcome.trace == ([scenario, *MAIN], "complete")


@pytest.mark.parametrize("target,table", list(zip(ALL, [*TABLES, "native"])))
@pytest.mark.parametrize("scenario", ["after_taken", "after_untaken", "after_jal", "after_jalr"])
def test_a_misaligned_load_in_a_delay_slot(target, table, scenario):
    outcome = faults(target, scenario, table=table)
    bad, branch = address_text(outcome, "task_stack", 1), address_text(
        outcome, f"{scenario}_at", -4
    )
    assert outcome.report.headline.endswith(f"{bad}, in the delay slot of the branch at {branch}")
    assert outcome.report.frames[0].pc == outcome.address(f"{scenario}_at")
    assert outcome.trace == ([scenario, *MAIN], "complete")


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("target", ALL)
def test_a_handled_exception_is_crossed_and_resumed(target, table):
    outcome = faults(target, "handled", "mips/handling.c", table=table)
    assert outcome.agreed_trace() == (["resumes", "handled", *MAIN], "complete")
    interrupted = [frame.pc for frame in outcome.report.frames if frame.interrupted]
    assert interrupted == [outcome.address("resumes_at")]


def test_a_handler_can_give_up():
    outcome = faults("mips32el", "handled", "mips/handling.c", variant=1)
    assert outcome.report.headline == "exception 8: system call"
    assert outcome.trace == (["resumes", "handled", *MAIN], "complete")


# ---- The other instruction sets and ABIs ----


def variant(name, cpu, *flags):
    target = TARGETS[name]
    qemu = (*target.board.qemu, "-cpu", cpu)
    board = dataclasses.replace(target.board, qemu=qemu)
    return dataclasses.replace(target, flags=(*target.flags, *flags), board=board)


SOFT = ("-msoft-float", "-minterlink-compressed")
VARIANTS = {
    "mips32": TARGETS["mips32el"],
    "mips16el": variant("mips32el", "24Kf", "-mips16"),
    "mips16eb": variant("mips32eb", "24Kf", "-mips16"),
    # Without s0, GCC never emits swm, which this QEMU executes wrongly.
    "micromips": variant("mips32el", "M14Kc", "-mmicromips", "-ffixed-s0", *SOFT),
}


def mnemonic_at(firmware, address):
    listing = run(firmware.target.tool("objdump"), "-d", "--no-show-raw-insn", firmware.elf).stdout
    return re.search(rf"^ *{address:x}:\s+(\S+)", listing, re.M)[1]


@pytest.mark.parametrize("isa", VARIANTS)
@pytest.mark.parametrize("scenario,inner", [("after_return", "load"), ("after_call", "pass_on")])
def test_delay_slots_in_each_instruction_set(isa, scenario, inner):
    outcome = play(VARIANTS[isa], ["mips/compiled.c"], scenario)
    branch = int(re.search(r"delay slot of the branch at (\w+)", outcome.report.headline)[1], 16)
    assert mnemonic_at(outcome.firmware, branch).startswith("j")
    assert mnemonic_at(outcome.firmware, outcome.report.frames[0].pc) == "lw"
    assert outcome.trace == ([inner, scenario, *MAIN], "complete")


@pytest.mark.parametrize("isa", VARIANTS)
@pytest.mark.parametrize("check", ["-mdivide-traps", "-mdivide-breaks"])
def test_a_division_by_zero(isa, check):
    outcome = play(VARIANTS[isa], ["mips/compiled.c"], "divide", flags=("-O2", check))
    assert outcome.report.headline.endswith(": division by zero")
    assert outcome.trace == (["quotient", "divide", *MAIN], "complete")


def assert_traces_every_shape(firmware):
    log = firmware.output()
    report = only_report(log)
    assert [name.removeprefix("__fn_local_") for name in own_frames(firmware, report)] == [
        *("trace_here", "large_frame", "aligned_frame", "variable_frame", "float_frame"),
        *("variadic_frame", *["recursive_frame"] * 3, "shapes", *MAIN),
    ]
    for trace in printed_traces(log, "trace"):
        assert (trace.why, trace.pcs[1:]) == (0, [frame.pc for frame in report.frames[1:]])


SHAPES_SOURCES = ["tests/firmware/scenarios.c", "tests/firmware/mips/soft_float.c"]
SHAPES = {"link_flags": ("-Wl,--defsym=scenario=shapes,-u,shapes",), "libc": "none"}


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    "isa,level", [("mips16el", "-O0"), ("mips16eb", "-Os"), ("micromips", "-O2")]
)
def test_frame_shapes_in_compressed_code(isa, level, table):
    options = {"table": table, "flags": (level,), **SHAPES}
    assert_traces_every_shape(build(VARIANTS[isa], *SHAPES_SOURCES, **options))


@pytest.mark.parametrize(
    "target", [variant("mips32eb", "24Kc", "-mips16", *SOFT), VARIANTS["micromips"]]
)
def test_the_library_itself_in_compressed_code_without_an_fpu(target):
    sources = [*SHAPES_SOURCES, *library_sources("mips")]
    assert_traces_every_shape(build(target, *sources, flags=("-Os",), libraries=(), **SHAPES))


@pytest.mark.parametrize("table", TABLES)
def test_a_trace_through_a_mips16_floating_point_stub(table):
    outcome = play(VARIANTS["mips16el"], ["mips/floats.c"], "through_stub", table=table)
    (inner, stub, *outer), end = outcome.agreed_trace()
    assert (inner, outer, end) == ("scale", ["through_stub", *MAIN], "complete")
    assert "call_stub" in stub


def test_micromips_frames_that_swm_saves():
    """On the host: the rule at each call after an swm finds ra in the last word that it stored."""
    target = variant("mips32el", "M14Kc", "-mmicromips", *SOFT)
    elf = build(target, *SHAPES_SOURCES, **SHAPES).elf
    _, records = own_rows(target, elf, ".eh_frame")
    rows = sorted((row for each in records.values() for row in each), key=lambda row: row[0])
    listing = run(target.tool("objdump"), "-d", "--no-show-raw-insn", elf).stdout
    checked = 0
    for function in listing.split("\n\n"):
        frame = re.search(r"addiu\s+sp,sp,-(\d+)", function)
        saved = re.search(r"swm\s+s0(?:-s(\d))?,(s8,)?ra,(\d+)\(sp\)", function)
        call = saved and re.search(r"(\w+):\s+jal", function[saved.end() :])
        if frame and call:
            slot = int(saved[3]) + 4 * (int(saved[1] or 0) + 1 + bool(saved[2]))
            _, _, places = [row for row in rows if row[0] <= int(call[1], 16)][-1]
            assert places[31] == f"c{slot - int(frame[1])}", function
            checked += 1
    assert checked >= 3
