"""Where the code lies, and what the firmware chooses at link time."""

import pytest

from support.firmware import build
from support.matrix import CONFIGURATIONS
from support.scenario import MAIN, play
from support.traces import STOP, printed_traces


@pytest.mark.parametrize("target,table", CONFIGURATIONS)
def test_a_callback_from_code_outside_the_elf_names_the_address(target, table):
    outcome = play(target, ["far_code.c"], "through_rom", table=table)
    frames, end = outcome.agreed_trace()
    assert frames == []
    assert end.startswith("stopped: no known code at ")
    assert 0 < int(end.split()[-1], 16) - outcome.address("rom_copy") < 128


# .ARM.exidx reaches 1 GiB: ld refuses such a link, and says so.
@pytest.mark.parametrize("table", ["eh_frame", "packed"])
def test_code_in_regions_more_than_a_gibibyte_apart(table):
    far = ("-Wl,--section-start=.far_text=0x80000000",)
    outcome = play("cortex-m33", ["far_code.c"], "through_far_code", table=table, link_flags=far)
    assert outcome.address("far_away") - outcome.address("main") > 1 << 30
    assert outcome.agreed_trace() == (["far_away", "through_far_code", *MAIN], "complete")


@pytest.mark.parametrize("target", ["cortex-m0", "mips32el"])
@pytest.mark.parametrize("size,entries", [(0, 1), (8, 1), (100, 8), (4096, 512)])
def test_the_cache_can_be_sized_or_turned_off(target, size, entries):
    flags = ("-O2", f"-DTEST_CACHE_BYTES={size}")
    outcome = play(target, ["far_code.c"], "trace_both_ways", flags=flags)
    assert outcome.agreed_trace() == (MAIN, "complete")
    assert outcome.firmware.symbols["unspool_cache_entries"][1] == 8 * entries


@pytest.mark.parametrize("target", ["cortex-m3", "mips32el"])
def test_a_table_that_was_never_packed_says_so(target):
    outcome = play(target, ["far_code.c"], "trace_both_ways", table="packed", pack=None)
    assert outcome.agreed_trace() == ([], "stopped: table not packed: run unspool pack")


def test_a_table_of_another_version_says_so():
    outcome = play("cortex-m3", ["far_code.c"], "trace_both_ways", table="packed")
    image = outcome.firmware.elf.read_bytes()
    assert image.count(b"USPL\1\0\0\0") == 1
    outcome.firmware.elf.write_bytes(image.replace(b"USPL\1\0\0\0", b"USPL\2\0\0\0"))
    assert "stopped: table of another version" in outcome.firmware.output()


def test_firmware_without_a_table_says_so():
    link = ("-Wl,--no-eh-frame-hdr",)
    outcome = play("mips32el", ["far_code.c"], "trace_both_ways", link_flags=link)
    assert outcome.agreed_trace()[1].startswith("stopped: no unwind table")


@pytest.mark.parametrize("table", ["native", "packed"])
def test_a_backtrace_alone_crosses_interrupts(table):
    flags = ("-O2", "-DBOARD_WITHOUT_FAULT_ENTRY")
    source = "tests/firmware/backtrace_alone.c"
    firmware = build("cortex-m3", source, libc="none", table=table, flags=flags)
    (trace,) = printed_traces(firmware.output(), "trace")
    names = [firmware.function_at(pc - 1) for pc in trace.pcs]
    assert (trace.why, names[:3]) == (STOP["COMPLETE"], ["handler", "board_interrupt", "main"])
    assert ("unspool_walk" in firmware.symbols) == (table == "native")
