"""Names and lines on the device: bytes of table and of code, and instructions for a lookup."""

import re

from support.firmware import TOOL, build, scratch_path
from support.firmware import run as execute

from .measure import Counts, linked_sizes

LIBC_CALLS = (
    *("snprintf", "sscanf", "strtod", "strtoul", "qsort", "bsearch", "malloc", "realloc", "rand"),
    *("strftime", "mktime", "strstr", "strtok", "memmove", "sin", "atan2", "exp", "pow", "logf"),
)


def measure(libc, *sources, keep=()):
    link_map = scratch_path(libc, sources, suffix=".map")
    firmware = build(
        "cortex-m3",
        "tests/bench/lookup.c",
        "tests/bench/chain.c",
        *sources,
        libc=libc,
        table="packed",
        pack=None,
        link_flags=(f"-Wl,-Map={link_map}", *(f"-Wl,-u,{name}" for name in keep)),
        libraries=("-lunspool", "-lm"),
    )
    costs = execute(TOOL, "pack", "--lines", firmware.elf).stdout
    each = dict(re.findall(r"^(names|lines) .* ([\d.]+) bytes a", costs, re.M))
    return float(each["names"]), float(each["lines"]), Counts(firmware.output()), link_map


def run_all(figures):
    figures.section("Names and lines on cortex-m3", peer="")
    for title, is_c, (names, lines, counts, link_map) in [
        ("C with newlib", True, measure("newlib", keep=LIBC_CALLS)),
        ("C with picolibc", True, measure("picolibc", keep=LIBC_CALLS)),
        (
            "C++ with libstdc++",
            False,
            measure("newlib", "tests/firmware/symbols_library.cpp", keep=["use_library"]),
        ),
    ]:
        figures.row(f"{title}: bytes a function", names, at_most=16 if is_c else None)
        figures.row(f"{title}: bytes a row", lines, at_most=2.5 if is_c else None)
        for label in ("mean", "worst"):
            name = f"{title}: instructions for a name and line, {label}"
            figures.row(name, counts.instructions(label, 0), at_most=3000 if is_c else None)

    own = linked_sizes(link_map, r"libunspool\.a\((symbols|symbols_report|bytes)\.c")
    figures.row("bytes of code that print names and lines", own["code"])


def run(figures, wanted):
    if "cortex-m3" in wanted:
        run_all(figures)
