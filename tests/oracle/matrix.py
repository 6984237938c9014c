"""scons exactness [only=TEXT]: the oracle over every target, libc, compiler and level."""

import collections
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

sys.path[:1] = [str(Path(__file__).parents[2] / each) for each in ("site_scons", "tests")]

from layout import BUILD  # noqa: E402
from oracle import on_device, standards  # noqa: E402
from oracle.run import Case  # noqa: E402
from targets import TARGETS  # noqa: E402

NAMES = ("cortex-m0", "cortex-m3", "cortex-m4f", "cortex-a15", "aarch64", "mips32el", "x86_64")
TABLES = ("packed", "stripped", "exidx", "eh_frame")
LISTS = BUILD / "exactness.txt"


def cases():
    for name in NAMES:
        libcs = [libc.name for libc in TARGETS[name].libcs if libc.name != "none"]
        for compiler in ("gcc", "clang"):
            for level in ("O0", "Os", "O2", "lto"):
                yield Case(name, "shapes.c", compiler, level, libcs[0])
                for libc in libcs:
                    yield Case(name, "libc.c", compiler, level, libc)
                    if (name, libc) != ("aarch64", "picolibc"):  # which has no libstdc++
                        yield Case(name, "containers.cpp", compiler, level, libc)


def measure(case):
    """Counts by (table, kind); the faults; and the other lines for the lists."""
    try:
        result = case.judge()
    except AssertionError as error:
        return collections.Counter(), [f"did not run: {error}"], []
    counts = collections.Counter()
    for table in result.tables:
        counts[table, "all"] = len(result.points)
        counts[table, "complete"] = len(result.points) - len(result.incomplete(table))
        counts[table, "wrong"] = len(result.select(table, "wrong"))
    faults, excused = standards.sort_wrong_traces(result)
    return counts, faults, [*standards.packed_stops(result), *(f"CFI: {each}" for each in excused)]


def measure_libgcc(name):
    """From a timer on the device: unspool with a packed table, and libgcc with the linker's."""
    theirs, ours = collections.Counter(), collections.Counter()
    for program in ("shapes.c", "libc.c"):
        case = Case(name, program, libc="newlib")
        theirs += on_device.libgcc_verdicts(
            case.build("stepper.c", "libgcc_backtrace.c", table="native")
        )
        verdicts, _ = on_device.own_verdicts(case.build("stepper.c", table="packed"))
        ours.update(verdicts.values())
    return [f"{each['complete'] / each.total():.2%}, {each['wrong']}" for each in (ours, theirs)]


def cell(counts, table):
    if not counts[table, "all"]:
        return ""
    return f"{counts[table, 'complete'] / counts[table, 'all']:.2%}, {counts[table, 'wrong']}"


def main(only=""):
    chosen = [case for case in cases() if only in str(case)]
    totals = collections.defaultdict(collections.Counter)
    failures = []
    # Each process has a scratch folder of its own.
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool, LISTS.open("w") as lists:
        for case, (counts, faults, notes) in zip(chosen, pool.map(measure, chosen)):
            totals[case.target] += counts
            failures += [f"{case}: {each}" for each in faults]
            lists.writelines(f"{case}: {each}\n" for each in (*faults, *notes))
            lists.flush()
            print(case, *(cell(counts, table) for table in TABLES), sep=" | ", file=sys.stderr)
        # On AArch64, libgcc does not survive a trace from the timer.
        timed = [name for name in totals if name != "aarch64"]
        on_timer = dict(zip(timed, pool.map(measure_libgcc, timed)))

    print("Complete traces, and the count of wrong ones\n")
    print("| Target | Instructions |", " | ".join(TABLES), "|\n" + "|---" * (2 + len(TABLES)) + "|")
    for name, counts in totals.items():
        cells = (f"{counts['packed', 'all']:,}", *(cell(counts, table) for table in TABLES))
        print(f"| {name} |", " | ".join(cells), "|")
        for table in standards.PACKED:
            if counts[table, "complete"] < standards.LEAST_PACKED_SHARE * counts[table, "all"]:
                failures.append(f"{name}: too few complete traces with the {table} table")
    print("\n| From a timer, GCC -O2 | packed | libgcc |\n|---|---|---|")
    for name, cells in on_timer.items():
        print(f"| {name} |", " | ".join(cells), "|")
    print(f"\n{LISTS} lists the stops with a packed table, and where the compiler's CFI is wrong.")
    print(*failures, sep="\n")
    return bool(failures or not chosen)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
