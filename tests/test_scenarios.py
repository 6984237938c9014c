"""The situations in which firmware unwinders go wrong, on every target and with every table.

The expected frames are the calls that tests/firmware/scenarios.c makes; the symbol table and
addr2line say where each reported address lies.
"""

import pytest

from support.firmware import build
from support.matrix import CONFIGURATIONS, QEMU_TARGETS
from support.report import only_report
from support.traces import COMPLETE, STOP, UNDER_MAIN, own_frames, printed_traces

pytestmark = pytest.mark.parametrize("target,table", CONFIGURATIONS)
MAIN = ["main", *UNDER_MAIN]


def play(target, table, scenario, flags=("-O2",), link_flags=(), **options):
    chosen = f"-Wl,--defsym=scenario={scenario},-u,{scenario}"
    options |= {"table": table, "flags": flags, "link_flags": (chosen, *link_flags)}
    firmware = build(target, "tests/firmware/scenarios.c", **options)
    log, status = firmware.run()
    return firmware, log, status


def traced(target, table, scenario, stop=COMPLETE, **options):
    """The report of a scenario that calls trace_here(), once every interface has agreed with it."""
    firmware, log, status = play(target, table, scenario, **options)
    assert status == 0, log
    report = only_report(log)
    callers = [frame.pc for frame in report.frames[1:]]
    cold, warm = printed_traces(log, "trace")
    assert cold == warm
    assert (cold.why, cold.pcs[1:]) == (stop, callers), log
    assert printed_traces(log, "execinfo")[0].pcs[1:] == callers
    assert firmware.function_at(cold.pcs[0]) == "trace_here"
    assert (report.end == "complete") == (stop == COMPLETE)
    return own_frames(firmware, report), report


def crashed(target, table, scenario):
    # addr2line trips over the line tables that --gc-sections leaves at address 0.
    firmware, log, status = play(target, table, scenario, link_flags=("-Wl,--no-gc-sections",))
    assert status == 1, log
    return firmware, only_report(log)


SHAPES = [
    *("trace_here", "large_frame", "aligned_frame", "variable_frame", "float_frame"),
    *("variadic_frame", *["recursive_frame"] * 3, "shapes", *MAIN),
]


@pytest.mark.parametrize("compiler,level", [("gcc", "-O0"), ("gcc", "-O2"), ("clang", "-Os")])
def test_frame_shapes(target, table, compiler, level):
    assert traced(target, table, "shapes", compiler=compiler, flags=(level,))[0] == SHAPES


def test_a_full_buffer_is_named_and_not_overrun(target, table):
    _, log, status = play(target, table, "short_buffers")
    traces = printed_traces(log, "trace")
    assert (status, len(traces)) == (0, 8), log
    whole = traces[-1].pcs
    assert 3 <= len(whole) < 7
    for room, trace in enumerate(traces):
        assert trace.pcs == whole[:room]
        assert trace.why == (COMPLETE if room >= len(whole) else STOP["BUFFER_FULL"])
    assert printed_traces(log, "negative")[0].pcs == []


def test_old_return_addresses_in_a_buffer_are_no_frames(target, table):
    frames, _ = traced(target, table, "stale_stack")
    assert frames == ["trace_here", "uninitialised_buffer", "stale_stack", *MAIN]


def test_a_function_that_runs_from_ram(target, table):
    frames, _ = traced(target, table, "ram_function")
    assert frames == ["trace_here", "in_ram", "ram_function", *MAIN]


@pytest.mark.parametrize(
    "scenario,inner",
    [
        ("fault_in_leaf", ["leaf"]),
        ("fault_after_call", []),
        ("fault_before_prologue", ["late_prologue"]),
        ("trap", []),
    ],
)
def test_a_fault_gives_its_function_once_then_the_real_caller(target, table, scenario, inner):
    firmware, report = crashed(target, table, scenario)
    assert (own_frames(firmware, report), report.end) == ([*inner, scenario, *MAIN], "complete")
    assert firmware.source_line(report.frames[0].address).endswith("/* the fault */")


def test_a_call_that_never_returns_is_in_its_own_function(target, table):
    firmware, report = crashed(target, table, "never_returns")
    assert own_frames(firmware, report) == ["ends_in_panic", "never_returns", *MAIN]
    assert firmware.source_line(report.frames[0].address).endswith("/* the fault */")
    assert report.headline == 'panic: out of ?[31mtea?#0 0x1234, in task "kettle"'


@pytest.mark.parametrize("scenario", ["call_null", "call_wild", "tail_call_null"])
def test_a_call_through_a_bad_pointer_gives_the_pointer_then_the_caller(target, table, scenario):
    if scenario != "call_wild" and not QEMU_TARGETS[target].board.null_call_faults:
        scenario = "call_wild"
    firmware, report = crashed(target, table, scenario)
    bad = firmware.symbols["board_unmapped"][0] if scenario == "call_wild" else 0
    assert report.frames.pop(0).pc == bad
    if (target, scenario) == ("cortex-m0", "tail_call_null"):  # GCC makes no tail calls in Thumb-1
        assert firmware.function_at(report.frames.pop(0).address) == "tail_caller"
    assert (own_frames(firmware, report), report.end) == ([scenario, *MAIN], "complete")


def test_a_return_to_garbage_invents_no_caller(target, table):
    firmware, report = crashed(target, table, "return_to_garbage")
    bad = firmware.symbols["board_unmapped"][0]
    assert [frame.pc for frame in report.frames] == [bad]
    assert report.end.startswith("stopped: no known code at") and report.end.endswith(f"{bad:x}")


def test_an_overwritten_return_address_is_named(target, table):
    frames, report = traced(target, table, "garbage_return_address", STOP["UNKNOWN_CODE"])
    assert frames == ["trace_here", "trace_and_exit", "garbage_victim"]
    assert report.end.endswith("41414141")


def test_an_overwritten_frame_pointer_is_named(target, table):
    frames, report = traced(target, table, "garbage_frame_pointer", STOP["BAD_STACK"])
    assert frames[2:] == ["frame_pointer_victim", "garbage_frame_pointer"]
    assert "frame pointer" in report.end


@pytest.mark.parametrize("planted", ["zero", "exit_function", "fill_value"])
def test_a_task_ends_at_its_entry(target, table, planted):
    frames, _ = traced(target, table, f"task_with_{planted}")
    assert frames == ["trace_here", "trace_and_exit", "task_entry"]


NESTED = ["inner_handler", "outer_handler", "interrupted_work", "task_entry"]


def test_a_trace_crosses_nested_interrupts_into_the_task(target, table):
    frames, report = traced(target, table, "nested_trace")
    assert frames == ["trace_here", "trace_and_exit", *NESTED]
    assert sum(frame.interrupted for frame in report.frames) == 2


def test_a_fault_crosses_nested_interrupts_into_the_task(target, table):
    firmware, report = crashed(target, table, "nested_fault")
    assert own_frames(firmware, report) == ["leaf", "fault_in_leaf", *NESTED]
    assert sum(frame.interrupted for frame in report.frames) == 3
    assert report.end == "complete"
