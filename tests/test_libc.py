"""Firmware on newlib and picolibc, in C and C++."""

import re

import pytest

from support.matrix import QEMU_TARGETS, WITH_LIBC
from support.scenario import MAIN, play

each_libc = pytest.mark.parametrize("target,libc", WITH_LIBC)
FORBIDDEN = ("malloc", "_malloc_r", "vfprintf", "_vfiprintf_r", "__sinit")


@each_libc
@pytest.mark.parametrize(
    "scenario,headline,inner",
    [
        ("failed_assert", r'assertion "sink == 42" failed at .*libc_calls.c:\d+', "__assert_func"),
        ("aborts", "panic: abort", "abort"),
    ],
)
def test_a_failure_reports_without_stdio_or_heap(target, libc, scenario, headline, inner):
    wrap = [f"-Wl,--wrap={name}" for name in FORBIDDEN]
    options = {"libc": libc, "macros": ("TRAP_STDIO_AND_HEAP",), "link_flags": wrap}
    outcome = play(target, ["libc_calls.c"], scenario, **options)
    assert outcome.status == 1, outcome.log
    assert re.fullmatch(headline, outcome.report.headline)
    assert outcome.trace == ([inner, scenario, *MAIN], "complete")


@each_libc
@pytest.mark.parametrize("scenario", ["in_qsort", "in_memcpy", "in_printf"])
def test_a_packed_table_leads_through_libc(target, libc, scenario):
    outcome = play(target, ["libc_calls.c"], scenario, libc=libc, table="packed")
    frames, end = outcome.agreed_trace() if scenario == "in_qsort" else outcome.trace
    assert (frames[-3:], end) == ([scenario, *MAIN], "complete"), outcome.log
    assert len(frames) > 3 and scenario not in frames[:-3]


@pytest.mark.parametrize("libc", ["newlib", "picolibc"])
def test_without_it_the_stop_names_the_function_that_has_no_table(libc):
    outcome = play("cortex-m3", ["libc_calls.c"], "in_qsort", libc=libc)
    frames, end = outcome.agreed_trace()
    assert frames == ["compare", "qsort"]
    assert end == f"stopped: no unwind information at {outcome.report.frames[-1].pc:#010x}"


ARM_LIBCS = [pair for pair in WITH_LIBC if QEMU_TARGETS[pair[0]].model.native_format == "exidx"]


@pytest.mark.parametrize("target,libc", ARM_LIBCS)
def test_cxx_frames_do_not_end_a_trace(target, libc):
    outcome = play(target, ["cxx_frames.cpp"], "traces", libc=libc)
    frames = ["long_entry", "with_destructor", "with_handler", "traces", *MAIN]
    assert outcome.agreed_trace() == (frames, "complete")


@pytest.mark.parametrize("target,libc", ARM_LIBCS)
def test_libgcc_still_carries_a_throw(target, libc):
    outcome = play(target, ["cxx_frames.cpp"], "throws", libc=libc)
    assert (outcome.log, outcome.status) == ("caught\n", 0)
    assert "__gnu_Unwind_RaiseException" in outcome.firmware.symbols
