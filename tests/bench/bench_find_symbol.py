"""unspool_find_symbol() on the host, beside a GNU hash lookup in 15 of the host's own libraries.

The program holds a symbol for each that those libraries export. Lines of table are counted by
callgrind: with a cache of 128 lines, nothing stays in it but what every lookup reads, so a lookup
misses once for each line that it touches. The names that it is given account for the rest.
"""

import random
import re
import shutil

from layout import BUILD, ROOT, WARNINGS
from support.firmware import TOOL, scratch_path
from support.firmware import run as execute

LIBRARIES = 15
LINE = 64


def exported(library):
    listing = execute("nm", "-D", "--defined-only", "--without-symbol-versions", library).stdout
    return set(re.findall(r" [TDBRW] (\w+)$", listing, re.M))


def build_program(names):
    definitions = scratch_path("exported", suffix=".s")
    definitions.write_text(
        '.section .note.GNU-stack, "", @progbits\n.section .rodata.kept, "aR"\n'
        + "".join(f'.type "{name}", @object\n"{name}": .byte 0\n' for name in names)
    )
    program = scratch_path("find_symbol")
    sources = (ROOT / "tests/bench/find_symbol.c", definitions, BUILD / "x86_64/libunspool.a")
    flags = ("-O2", "-fno-pic", "-no-pie", f"-I{ROOT}/include", "-Wl,--gc-sections,-z,now")
    execute("gcc", *flags, *WARNINGS, *sources, "-o", program)
    costs = execute(TOOL, "pack", "--names", program).stdout
    return program, float(re.search(r"([\d.]+) bytes a symbol", costs)[1])


def measure(program, side, names, libraries, expected):
    """Nanoseconds, instructions and lines of table, for one lookup."""
    listing, profile = scratch_path(names, suffix=".txt"), scratch_path("callgrind")
    listing.write_text("".join(f"{name}\n" for name in names))
    found, time = execute(program, side, 50, listing, *libraries).stdout.split()
    assert int(found) == expected
    execute(
        *("valgrind", "--tool=callgrind", "--cacheuse=yes", f"--D1={128 * LINE},16,{LINE}"),
        *("--toggle-collect=look_up_all", f"--callgrind-out-file={profile}"),
        *(program, side, 1, listing, *libraries),
    )
    text = profile.read_text()
    events, totals = (re.search(f"^{key}: (.*)", text, re.M)[1] for key in ("events", "totals"))
    counts = dict(zip(events.split(), map(int, totals.split())))
    lines_of_input = (listing.stat().st_size + 8 * len(names)) / LINE
    return float(time), counts["Ir"] / len(names), (counts["D1mr"] - lines_of_input) / len(names)


def run(figures, wanted):
    if "x86_64" not in wanted:
        return
    needed = execute("ldd", shutil.which("qemu-system-x86_64")).stdout
    libraries = re.findall(r"=> (/\S+)", needed)[:LIBRARIES]
    present = sorted(set().union(*map(exported, libraries)) - {"main", "_init", "_fini"})
    program, bytes_each = build_program(present)
    random.Random(1).shuffle(present)
    absent = [name[:-1] + "$" for name in present]

    figures.section(f"Symbols by name, among {len(present):,}", peer="GNU hash, 15 libraries")
    for title, names, expected in (("hit", present, len(present)), ("miss", absent, 0)):
        ours = measure(program, "own", names, libraries, expected)
        peer = measure(program, "peer", names, libraries, expected)
        figures.row(f"nanoseconds a {title}", ours[0], peer[0], times=2)
        figures.row(f"instructions a {title}", ours[1], peer[1], times=2)
        figures.row(f"cache lines a {title}", ours[2], peer[2], at_most=1.2)
    figures.row("bytes a symbol", bytes_each)
