"""GCC's own run tests of exceptions and cleanups, from Debian's gcc-12-source.

Each is compiled once. If it passes on libgcc, it has to pass on both kinds of table.
"""

import fcntl
import re
import shlex
from pathlib import Path

import pytest

import boards
from layout import BUILD
from support.exceptions import RUNTIME
from support.firmware import TOOL, Firmware, compile_once, run, scratch_path
from targets import TARGETS

SUITE = BUILD / "toolchains" / "gcc-eh-tests"
# The least that each toolchain is known to pass, so that a broken harness cannot pass by default.
PASSING_ON_LIBGCC = {"cortex-m3": 65, "mips32el": 65}
OLD_DIALECT = re.compile(r"c\+\+14_down|! c\+\+11|throw *\([^)]|unexpected")


@pytest.fixture(scope="module")
def programs():
    SUITE.mkdir(parents=True, exist_ok=True)
    with open(SUITE / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (SUITE / "stamp").exists():
            (tarball,) = Path("/usr/src/gcc-12").glob("gcc-12*.tar.xz")
            wanted = ("*/testsuite/g++.dg/eh/*", "*/testsuite/gcc.dg/cleanup-*.c")
            run("tar", "-xf", tarball, "--strip-components=3", "--wildcards", *wanted, cwd=SUITE)
            (SUITE / "stamp").touch()
    sources = sorted([*SUITE.glob("g++.dg/eh/*.C"), *SUITE.glob("gcc.dg/*.c")])
    return [each for each in sources if re.search(r"dg-do +run", each.read_text("latin-1"))]


def directive(text, name):
    """The words of the directives that hold for every target."""
    found = re.findall(rf'{{ {name} +("[^"]*"|\S+) +}}', text)
    return [word for each in found for word in shlex.split(each.strip('"'))]


def compile_program(target, source):
    """Its objects, or None where this toolchain cannot compile it."""
    text = source.read_text("latin-1")
    flags = [*target.flags, *target.libc("newlib").flags, *target.table_flags, "-g", "-w"]
    flags += directive(text, "dg-options") + directive(text, "dg-additional-options")
    if source.suffix == ".C":
        flags.append("-std=gnu++14" if OLD_DIALECT.search(text) else "-std=gnu++17")
    objects = []
    for each in [source, *map(source.with_name, directive(text, "dg-additional-sources"))]:
        objects.append(scratch_path(target.name, each, suffix=".o"))
        if run(target.tool("gcc"), *flags, "-c", each, "-o", objects[-1], check=False).returncode:
            return None
    return objects


def outcome(target, objects, table, libraries):
    """None if it passes; otherwise what went wrong."""
    libc = target.libc("newlib")
    flags = (*boards.compile_flags(target, libc), *target.table_flags, "-O2")
    board = [
        compile_once((target.tool("gcc"), *flags), each)
        for each in boards.board_sources(target, libc)
    ]
    choice = ("-DTEST_PACKED",) if table == "packed" else ()
    setup = compile_once((target.tool("gcc"), *flags, *choice), "tests/firmware/setup.c")
    elf = scratch_path(target.name, "gcc-suite", suffix=".elf")
    linking = (
        *boards.link_flags(target, libc),
        *objects,
        setup,
        *board,
        *libraries,
        *libc.libraries,
    )
    linked = run(target.tool("g++"), *linking, "-o", elf, check=False)
    if linked.returncode:
        return linked.stderr
    if table == "packed":
        run(TOOL, "pack", elf)
    log, status = Firmware(target, elf).run(timeout=60)
    return f"status {status}\n{log}" if status else None


@pytest.mark.parametrize("name", PASSING_ON_LIBGCC)
def test_what_passes_on_libgcc_passes(programs, name):
    target = TARGETS[name]
    target.libc("newlib").install()
    passing, failures = [], {}
    for source in programs:
        objects = compile_program(target, source)
        if not objects or outcome(target, objects, "native", ("-lunspool",)):
            continue
        passing.append(source.name)
        for table in ("native", "packed"):
            if problem := outcome(target, objects, table, RUNTIME):
                failures[f"{source.name}, {table}"] = problem
    print(
        f"{len(passing)} of {len(programs)} pass on libgcc; not:",
        *(each.name for each in programs if each.name not in passing),
    )
    assert not failures, "\n".join(f"{key}: {value}" for key, value in failures.items())
    assert len(passing) >= PASSING_ON_LIBGCC[name]
