"""IA-64 firmware. Each test builds it; where the Ski simulator is on PATH, it runs it too."""

import re

import pytest

from layout import BUILD, ROOT
from support.firmware import TOOL, build, run, scratch_path
from support.report import only_report
from support.scenario import MAIN, Outcome
from support.ski import NO_SKI, has_ski
from support.traces import COMPLETE, own_frames, printed_traces
from targets import TARGETS

RUNTIME = ("-lunspool_eh", "-lunspool")
EH = "tests/firmware/eh"


def on_ski(*sources, **options):
    firmware = build("ia64", *sources, **options)
    if not has_ski():
        pytest.skip(f"built, but not run: {NO_SKI}")
    return Outcome(firmware, *firmware.run())


def play(scenario, *sources, variant=0, **options):
    chosen = f"-Wl,--defsym=scenario={scenario},--defsym=variant={variant}"
    sources = sources or ("tests/ia64/faults.c", "tests/firmware/scenario_main.c")
    return on_ski(*sources, libc="none", link_flags=(chosen,), **options)


def shared(scenario, **options):
    return play(scenario, "tests/firmware/scenarios.c", **options)


def test_the_library_needs_nothing_but_its_port():
    target = TARGETS["ia64"]
    listing = run(target.tool("nm"), BUILD / "ia64" / "libunspool.a").stdout
    defined = set(re.findall(r" [^Uwv ] (\w+)$", listing, re.M))
    wanted = set(re.findall(r" U (\w+)$", listing, re.M)) - defined
    foreign = {name for name in wanted if not re.match("unspool_|__ia64_unwind_", name)}
    assert wanted and all(re.fullmatch(r"__u?(div|mod)[sd]i3", name) for name in foreign), foreign


NESTED = ["inner_handler", "outer_handler", "interrupted_work", "task_entry"]
SHAPES = [
    *("large_frame", "aligned_frame", "variable_frame", "float_frame", "variadic_frame"),
    *(*["recursive_frame"] * 3, "shapes", *MAIN),
]


@pytest.mark.parametrize(
    "scenario,level,callers",
    [
        ("shapes", "-O0", SHAPES),
        ("shapes", "-O2", SHAPES),
        ("stale_stack", "-O2", ["uninitialised_buffer", "stale_stack", *MAIN]),
        ("ram_function", "-O2", ["in_ram", "ram_function", *MAIN]),
        ("task_with_zero", "-O2", ["trace_and_exit", "task_entry"]),
        ("task_with_exit_function", "-O2", ["trace_and_exit", "task_entry"]),
        ("task_with_fill_value", "-O2", ["trace_and_exit", "task_entry"]),
        ("nested_trace", "-O2", ["trace_and_exit", *NESTED]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_interface_gives_the_calls_that_were_made(scenario, level, callers):
    outcome = shared(scenario, flags=(level,))
    assert outcome.trace == (["trace_here", *callers], "complete")
    pcs = [frame.pc for frame in outcome.report.frames[1:]]
    traces = [*printed_traces(outcome.log, "trace"), *printed_traces(outcome.log, "execinfo")]
    assert [(trace.why, trace.pcs[1:]) for trace in traces] == [(COMPLETE, pcs)] * 3


@pytest.mark.parametrize(
    "scenario,frames",
    [
        ("fault_in_leaf", ["leaf", "fault_in_leaf", *MAIN]),
        ("fault_after_call", ["fault_after_call", *MAIN]),
        ("fault_before_prologue", ["late_prologue", "fault_before_prologue", *MAIN]),
        ("call_wild", ["call_wild", *MAIN]),
        ("never_returns", ["ends_in_panic", "never_returns", *MAIN]),
        ("nested_fault", ["leaf", "fault_in_leaf", *NESTED]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_crash_is_traced_from_its_line(scenario, frames):
    outcome = shared(scenario, flags=("-O0",))  # so that no bundle holds two lines
    assert (outcome.status, outcome.trace) == (1, (frames, "complete"))
    line = outcome.firmware.source_line(outcome.report.frames[0].address)
    assert line.endswith("/* the fault */")


@pytest.mark.parametrize(
    "scenario,headline,inner",
    [
        ("divides_by_zero", "vector 0x2c00: division by zero", ["__divsi3", "leaf"]),
        ("misaligned", "vector 0x5a00: misaligned address writing {}", []),
        ("consumes_nat", "vector 0x5600: NaT consumed writing", []),
        ("calls_into_data", "vector 0x2c00: break 0x42", [None]),
        ("has_no_stack", "vector 0x5400: unimplemented address writing", ["loses_its_stack"]),
        ("unhandled", "vector 0x2c00: break 0x11", []),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_a_fault_is_named(scenario, headline, inner):
    outcome = play(scenario)
    report = outcome.report
    if "{}" in headline:
        headline = headline.format(f"0x{outcome.address('task_stack') + 3:016x}")
    assert report.headline == headline
    frames, end = outcome.trace
    assert frames[-len(MAIN) - 1 :] == [scenario, *MAIN] and end == "complete"
    assert len(frames) == len(inner) + 1 + len(MAIN)
    assert report.registers["iip"] == report.frames[0].pc // 16 * 16


def test_a_call_through_a_null_pointer_gives_zero_then_the_caller():
    outcome = shared("call_null")
    assert outcome.report.frames[0].pc == 0
    assert outcome.trace == ([None, "call_null", *MAIN], "complete")


@pytest.mark.parametrize("depth", [20, 33, 200])
def test_a_fault_finds_the_registers_that_were_in_either_backing_store(depth):
    frames, end = play("recurses", variant=depth).trace
    assert (frames[2:], end) == (
        ["divides_by_zero", *["recurses"] * (depth + 1), *MAIN],
        "complete",
    )


def test_an_overwritten_return_address_is_named():
    frames, end = play("garbage_return_address").agreed_trace()
    assert frames == ["victim"] and end == "stopped: no known code at 0x0000000041414140"


def test_names_and_lines_on_the_device_and_from_decode():
    plain = shared("fault_in_leaf")
    packed = shared("fault_in_leaf", table="packed", pack=("--lines",))
    decoded = run(TOOL, "decode", plain.firmware.elf, input=plain.log).stdout
    for outcome, log in ((plain, decoded), (packed, packed.log)):
        lines = re.findall(r"#\d+ 0x\w+ (.*)", log)
        for frame, line in zip(only_report(outcome.log).frames[:4], lines[:4], strict=True):
            place = run("ia64-elf-addr2line", "-se", outcome.firmware.elf, hex(frame.address))
            assert line.startswith(outcome.firmware.function_at(frame.address) + "+0x")
            assert re.search(rf"\b{place.stdout.split()[0]}\b", line), log
    assert own_frames(packed.firmware, packed.report) == ["leaf", "fault_in_leaf", *MAIN]


def test_check_lists_a_function_that_calls_and_has_no_entry():
    source = scratch_path("ia64 without an entry", suffix=".S")
    bodies = {"a_leaf": "br.ret.sptk b0", "main": "br.call.sptk b0 = a_leaf"}
    function = ".global {0}\n.proc {0}\n{0}: {1} ;;\n.endp {0}\n"
    source.write_text("".join(function.format(*each) for each in bodies.items()))
    done = run(TOOL, "check", build("ia64", source, libc="none").elf, check=False)
    assert done.returncode == 1 and "main" in done.stdout and "a_leaf" not in done.stdout
    run(TOOL, "check", "--allow=main", done.args[2])


def test_a_function_is_found_by_name_as_a_descriptor():
    outcome = on_ski(
        "tests/ia64/lookup.c",
        libc="none",
        table="packed",
        pack=("--names",),
        link_flags=("-Wl,-u,has_none",),
    )
    assert (outcome.log, outcome.status) == ("found\n", 0)


@pytest.mark.parametrize(
    "sources,flags",
    [
        (("tests/ia64/frames.cpp", "tests/ia64/handwritten.S"), ()),
        ((f"{EH}/language.cpp", "tests/ia64/eh_parts.S", f"{EH}/no_heap.c"), ()),
        ((f"{EH}/cursors.c", "tests/ia64/eh_parts.S"), ()),
        (
            (f"{EH}/abi.cpp", "tests/ia64/eh_parts.S", f"{EH}/c_cleanups.c"),
            ("-fexceptions", "-DWITH_FOREIGN_FRAME", f"-I{ROOT}/tests/ia64/include"),
        ),
    ],
    ids=["handwritten", "language", "cursors", "abi"],
)
def test_cursors_and_exceptions(sources, flags):
    outcome = on_ski(*sources, flags=("-O2", *flags), libraries=RUNTIME)
    cases = re.findall(r"^    RUN\((\w+)\);", (ROOT / sources[0]).read_text(), re.M)
    assert cases and re.findall(r"^ok (\w+)$", outcome.log, re.M) == cases, outcome.log


def test_an_uncaught_exception_is_reported_from_its_throw():
    outcome = on_ski("tests/ia64/uncaught.cpp", libraries=RUNTIME)
    assert outcome.report.headline == 'uncaught exception Timeout: "no reply"'
    assert outcome.trace == (["thrower", "compare", "qsort", *MAIN], "complete")


def test_the_unit_tests():
    units = [ROOT / "tests" / "unit" / name for name in ("test_cache.c", "unit.c")]
    outcome = on_ski(*units, libc="none", setup=False, flags=("-O1",))
    names = re.findall(r"^TEST\((\w+)", units[0].read_text(), re.M)
    assert sorted(outcome.log.splitlines()) == sorted(f"ok {name}" for name in names)
