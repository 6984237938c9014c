"""What firmware prints and can ask, with and without names and lines."""

import re

import pytest

from layout import ROOT
from support.firmware import build
from support.logs import decode, sealed
from support.report import reports

SOURCES = ("tests/firmware/symbols_reports.c", "tests/firmware/symbols_sample.c")


def place(function):
    """Of the line that the sources mark with "in FUNCTION"."""
    for name in ("symbols_sample.c", "symbols_inlines.h"):
        lines = (ROOT / "tests" / "firmware" / name).read_text().splitlines()
        for number, line in enumerate(lines, 1):
            if f"/* in {function} */" in line:
                return f"{name}:{number}"


def play(target="cortex-m3", table="packed", **options):
    firmware = build(target, *SOURCES, libc="none", table=table, **options)
    return firmware, firmware.run()[0]


def named(firmware, frame, function):
    return f"{function}+0x{frame.pc - firmware.symbols[function][0]:02x}"


@pytest.mark.parametrize("target", ["cortex-m0", "mips32el"])
def test_reports_switch_between_lines_names_and_addresses(target):
    firmware, log = play(target, pack=("--lines",))
    with_lines, with_names, raw, panic = reports(log)
    for number, function in enumerate(["température", "deadbeefcafe", "sample"]):
        name = named(firmware, raw.frames[number], function)
        assert with_lines.frames[number].text == f"{name} at {place(function)}"
        assert with_names.frames[number].text == name
    assert [frame.text for frame in raw.frames] == [""] * len(with_lines.frames)
    assert " at symbols_reports.c:" in panic.frames[0].text

    calls = [
        f"       inlined {name} at {place(name)}" for name in ("read_channel", "read_register")
    ]
    assert re.search(r"#0 .*\n" + re.escape("".join(map(sealed, calls))) + "  #1 ", log)
    assert log.count("inlined") == 2


def test_decode_prints_what_the_device_would():
    firmware, log = play(pack=("--lines",))
    done = decode(firmware.elf, log, "--no-source")
    first_frames = r"  #0 .*\n.*inlined.*\n.*inlined.*\n  #1 .*\n  #2 .*\n"
    assert re.findall(first_frames, done.stdout) == re.findall(first_frames, log) * 3
    assert "!!" not in done.stdout


def test_names_alone():
    firmware, log = play(pack=("--names",))
    frame = reports(log)[0].frames[0]
    assert frame.text == named(firmware, frame, "température")
    assert "inlined" not in log


def test_texts_are_cut_to_fit_and_tell_their_length():
    firmware, log = play(pack=("--names",))
    assert f"unknown\nknown 0x{firmware.symbols['sample'][0]:08x}\n" in log
    expected = ["untouched", *("sample"[:size] for size in range(7))]
    assert re.findall(r"^text (\w*) 0x00000006$", log, re.M) == expected


@pytest.mark.parametrize("table,pack", [("packed", ()), ("packed", None), ("native", ())])
def test_without_names_nothing_is_known(table, pack):
    _, log = play(table=table, pack=pack)
    assert "unknown\nunknown 0x00000000\ntext untouched 0x00000000\ntext  0x00000000\n" in log
    assert {frame.text for report in reports(log) for frame in report.frames} == {""}
