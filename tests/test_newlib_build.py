"""The newlib that site_scons/newlib.py builds, under the C++ runtime of a compiler for Linux."""

import pytest

from support.firmware import build
from support.report import only_report
from support.traces import UNDER_MAIN, own_frames


@pytest.mark.parametrize("target", ["mips32el", "mips32eb", "mips64el", "x86_64"])
def test_cxx_prints_throws_and_terminates_with_a_trace(target):
    firmware = build(target, "tests/firmware/linux_runtime.cpp")
    log, status = firmware.run()
    expected = ["7.389 1099511627776", "unwound", "caught from qsort", "caught out_of_range"]
    assert (status, log.splitlines()[:4]) == (1, expected), log
    assert "what():  nobody catches this" in log
    report = only_report(log)
    assert (report.headline, report.end) == ("panic: abort", "complete")
    assert own_frames(firmware, report)[-3:] == ["__cxa_throw", "main", *UNDER_MAIN]
