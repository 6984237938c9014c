"""Checks what tests/firmware/arm/sweep.c prints against the calls that its source makes."""

import re

from .scenario import MAIN, play
from .traces import COMPLETE, printed_traces

# Innermost first. A function that leaves by a tail call is nobody's caller.
CHAIN = ["link8", "link7", "link6_tail", "link5", "link4", "link3", "link2_tail", "link1", "sweep"]
FAR = "-Wl,--section-start=.far=0x47000000"


def callers(function):
    return [name for name in CHAIN[CHAIN.index(function) + 1 :] if "tail" not in name] + MAIN


def sweep(target, **options):
    """The functions and veneers that were interrupted; and those of them where a trace stopped."""
    outcome = play(target, ["arm/sweep.c"], "sweep", link_flags=(FAR,), **options)
    assert outcome.status == 0, outcome.log[-500:]
    name_at = outcome.firmware.function_at
    seen, stopped = set(), set()
    for trace in printed_traces(outcome.log, "trace"):
        entry = next(i for i, pc in enumerate(trace.pcs) if "exception_entry" in name_at(pc - 1))
        pc, *returns = trace.pcs[entry + 1 :]
        name = name_at(pc)
        if link := re.search(r"link\d(_tail)?", name):
            found = [name_at(each - 1) for each in returns]
            found = [each for each in found if each != "board_reset"]
            seen.add(name)
            if trace.why == COMPLETE:
                assert found == callers(link[0]), f"at {pc:#x} in {name}"
            else:
                assert found == [], f"at {pc:#x} in {name}"
                stopped.add(name)
    assert seen >= set(CHAIN[:-1])
    return seen, stopped
