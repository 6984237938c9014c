"""Reads the reports in a console log, as docs/formats.md describes them."""

import re
from dataclasses import dataclass, field

FRAME = re.compile(r"\s*#(\d+) 0x([0-9a-f]+)(.*) \[([ir])[0-9a-f]{8}\]$")
LAST_LINE = re.compile(r"unspool: (complete|stopped: .*)$")
TAG = re.compile(r" \[[0-9a-f]{4}\]$")


@dataclass
class Frame:
    pc: int
    interrupted: bool
    text: str  # what the device printed after the address

    @property
    def address(self):
        """Inside the instruction that the frame is at."""
        return self.pc if self.interrupted else self.pc - 1


@dataclass
class Report:
    headline: str
    registers: dict = field(default_factory=dict)
    frames: list = field(default_factory=list)
    end: str = ""

    def functions(self, firmware):
        return [firmware.function_at(frame.address) for frame in self.frames]


def reports(log):
    found = []
    for line in log.splitlines():
        if match := LAST_LINE.match(line):
            found[-1].end = match[1]
        elif line.startswith("unspool: "):
            found.append(Report(TAG.sub("", line.removeprefix("unspool: "))))
        elif not found or found[-1].end:
            continue
        elif match := FRAME.match(line):
            assert int(match[1]) == len(found[-1].frames)
            found[-1].frames.append(Frame(int(match[2], 16), match[4] == "i", match[3].strip()))
        elif "image" not in line:
            pairs = re.findall(r"(\w+) +0x([0-9a-f]+)", line)
            found[-1].registers |= {name: int(value, 16) for name, value in pairs}
    return found


def only_report(log):
    found = reports(log)
    assert len(found) == 1, log
    return found[0]
