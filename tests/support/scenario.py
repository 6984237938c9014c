"""Runs one function of a firmware source that holds many, for an architecture's own tests."""

from dataclasses import dataclass
from pathlib import Path

from .firmware import PROGRAMS, Firmware, build, scratch_path
from .report import only_report
from .traces import UNDER_MAIN, own_frames, printed_traces

MAIN = ["main", *UNDER_MAIN]


@dataclass
class Outcome:
    firmware: Firmware
    log: str
    status: int

    @property
    def report(self):
        return only_report(self.log)

    @property
    def trace(self):
        """The report's functions and its last words."""
        return own_frames(self.firmware, self.report), self.report.end

    def address(self, symbol):
        return self.firmware.symbols[symbol][0]

    def agreed_trace(self):
        """As `trace`, from trace_both_ways(), once unspool_backtrace() has agreed with it."""
        assert self.status == 0, self.log
        cold, warm = printed_traces(self.log, "trace")
        assert cold == warm, self.log
        assert cold.pcs[1:] == [frame.pc for frame in self.report.frames[1:]], self.log
        assert f" stop {cold.why} " in self.log, self.log
        frames, end = self.trace
        assert frames[0] == "trace_both_ways"
        return frames[1:], end


def with_macros(source, macros):
    """A source that defines "NAME VALUE" for one file, so that the others need no new objects."""
    path = scratch_path(source, macros, suffix=Path(source).suffix)
    lines = [f"#define {macro}" for macro in macros] + [f'#include "{PROGRAMS / source}"\n']
    path.write_text("\n".join(lines))
    return path


def play(target, sources, scenario, variant=0, macros=(), qemu=(), link_flags=(), **options):
    """Calls `scenario(variant)` from main(); see tests/firmware/scenario_main.c."""
    chosen = f"-Wl,--defsym=scenario={scenario},-u,{scenario},--defsym=variant={variant}"
    options.setdefault("libc", "none")
    sources = [with_macros(source, macros) for source in sources] + [PROGRAMS / "scenario_main.c"]
    firmware = build(target, *sources, link_flags=(chosen, *link_flags), **options)
    return Outcome(firmware, *firmware.run(*qemu, timeout=60))
