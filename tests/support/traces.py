"""Reads what print_trace() of tests/firmware/testing.h writes."""

import re
from dataclasses import dataclass

from layout import ROOT

HEADER = (ROOT / "include" / "unspool.h").read_text()
STOP = {name: int(number) for name, number in re.findall(r"UNSPOOL_(\w+) = (\d+)", HEADER)}
COMPLETE = STOP["COMPLETE"]
UNDER_MAIN = ["board_start"]


@dataclass
class Trace:
    why: int
    pcs: list


def printed_traces(log, label):
    rows = [line.split() for line in log.splitlines() if line.startswith(label + " ")]
    return [Trace(int(row[1], 16), [int(pc, 16) for pc in row[2:]]) for row in rows]


def own_frames(firmware, report):
    """The report's functions, but for the reset and interrupt code that boards differ in."""
    plumbing = re.compile(r"board_(?!start$)|unspool_\w+|(soft|timer)_interrupt$")
    return [name for name in report.functions(firmware) if not (name and plumbing.match(name))]
