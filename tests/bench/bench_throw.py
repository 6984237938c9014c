"""Throws, unw_step() and _Unwind_Backtrace() beside libgcc: instructions, code, RAM and stack."""

import re

from support.exceptions import RUNTIME
from support.firmware import TOOL, build, run as run_program, scratch_path
from support.matrix import QEMU_TARGETS

from .image import generate
from .measure import Counts, linked_sizes

# libgcc's unwinder, and the parts of libstdc++ that either runtime links.
RUNTIME_PARTS = r"libunspool|\((unwind-|pr-support|libunwind|eh_)"
# The ratios with a packed table, with destructors as well, and with native tables.
GOALS = {"cortex-m3": (12, 10, 2), "mips32el": (50, 50, 8), "x86_64": (25, 25, 4)}
TICK_RANGE = 1 << 24
DESTRUCTOR = """void bench_destroy(int *);
struct Guard { int value; ~Guard() { bench_destroy(&value); } };"""


def unwrapped(counts):
    """libgcc's deepest throws on MIPS take longer than the boards' ticks reach."""
    for (label, depth), values in counts.values.items():
        if label in ("throw", "derived") and depth > 8:
            shallow = counts.values[label, 8]
            values[:] = [each + (each < less) * TICK_RANGE for each, less in zip(values, shallow)]
    return counts


def measure(target, table, libraries, *sources):
    link_map = scratch_path(target.name, table, libraries, sources, suffix=".map")
    firmware = build(
        target,
        *sources,
        "tests/bench/chain.c",
        table=table,
        libc="newlib",
        flags=("-O2", "-DBOARD_WITHOUT_FAULT_ENTRY"),
        link_flags=(f"-Wl,-Map={link_map}",),
        libraries=libraries,
    )
    return unwrapped(Counts(firmware.output())), linked_sizes(link_map, RUNTIME_PARTS), firmware


def measure_all(target, *sources):
    """Both link libunspool.a, for the port's abort(), so both hold the code of reports."""
    peer = measure(target, "native", ("-lunspool",), *sources)
    return peer, {
        table: measure(target, table, RUNTIME, *sources) for table in ("packed", "native")
    }


def compare_throws(figures, target, image, what, goals):
    (peer, peer_size, _), own = measure_all(target, image, "tests/bench/throw.cpp")
    figures.section(f"Throw on {target.name}, {what}")
    for (table, (ours, size, firmware)), times in zip(own.items(), goals):
        figures.row(
            f"instructions a frame, {table}", ours.slope("throw"), peer.slope("throw"), times
        )
        for name, label, goal in [("", "throw", times), (", caught as its base", "derived", None)]:
            whole = [each.instructions(label, 1) for each in (ours, peer)]
            figures.row(f"a whole throw at depth 1{name}, {table}", *whole, goal)
        limit = 400 if target.name == "cortex-m3" else None
        stacks = [each.largest("stack") for each in (ours, peer)]
        figures.row(f"bytes of stack, {table}", *stacks, at_most=limit)
        code = [each["code"] + each["constants"] for each in (size, peer_size)]
        figures.row(f"bytes of code with reports, {table}", *code)
        figures.row(f"bytes of RAM with the pool, {table}", size["ram"], peer_size["ram"])
        if table == "packed":
            costs = run_program(TOOL, "pack", firmware.elf).stdout
            figures.row(
                "bytes of the table's handlers", int(re.search(r"restore +(\d+)", costs)[1])
            )
    return peer


def compare_without_route(figures, target, image, peer):
    """The route keeps nothing between throws, so each is a first. This one has no room."""
    setting = scratch_path("no route", suffix=".c")
    setting.write_text("#include <unspool_eh.h>\nUNSPOOL_THROW_ROUTE(0);\n")
    ours, _, _ = measure(target, "native", RUNTIME, image, "tests/bench/throw.cpp", setting)
    slopes = [each.slope("throw") for each in (ours, peer)]
    figures.row("instructions a frame, native, `UNSPOOL_THROW_ROUTE(0)`", *slopes)


def compare_walks(figures, target, image):
    callbacks = scratch_path("callbacks", suffix=".c")
    callbacks.write_text('#define CALLBACKS\n#include "../bench/cursor.c"\n')
    (peer, _, _), own = measure_all(target, image, callbacks)
    figures.section(f"Walks with every register on {target.name}", "libgcc's `_Unwind_Backtrace`")
    for table, (ours, _, _) in own.items():
        steps, _, _ = measure(target, table, ("-lunspool",), image, "tests/bench/cursor.c")
        for name, counts in [("_Unwind_Backtrace", ours), ("unw_step", steps)]:
            figures.row(
                f"`{name}`, instructions a frame, {table}", counts.slope("walk"), peer.slope("walk")
            )


def run(figures, wanted):
    plain = generate(suffix=".cpp")
    guarded = generate(prelude=DESTRUCTOR, each="Guard guard;", suffix=".cpp")
    for target in [QEMU_TARGETS[name] for name in wanted if name in GOALS]:
        packed, packed_guarded, native = GOALS[target.name]
        compare_throws(figures, target, plain, "no destructors", (packed, native))
        peer = compare_throws(
            figures, target, guarded, "a destructor in each frame", (packed_guarded, native)
        )
        compare_without_route(figures, target, guarded, peer)
        compare_walks(figures, target, generate())
