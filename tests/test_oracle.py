"""At every instruction, the trace is what really called it. `scons exactness` runs more."""

import functools

import pytest

from oracle import on_device, standards
from oracle.run import Case, all_tables, choose, disassemble, judge

CASES = [
    Case("cortex-m0", "shapes.c", "gcc", "Os"),
    Case("cortex-m0", "libc.c", "clang", "O2", "picolibc"),
    Case("cortex-m3", "shapes.c", "gcc", "O0"),
    Case("cortex-m3", "libc.c", "gcc", "O2", "newlib"),
    Case("cortex-m4f", "shapes.c", "clang", "Os"),
    Case("cortex-m4f", "containers.cpp", "gcc", "lto"),
    Case("cortex-m33", "shapes.c", "gcc", "O2"),
    Case("cortex-a15", "shapes.c", "gcc", "O2"),
    Case("cortex-a15", "libc.c", "clang", "Os"),
    Case("aarch64", "shapes.c", "clang", "O2"),
    Case("aarch64", "libc.c", "gcc", "Os"),
    Case("mips32el", "shapes.c", "gcc", "O2"),
    Case("mips32el", "libc.c", "clang", "O0"),
    Case("x86_64", "shapes.c", "clang", "Os"),
    Case("x86_64", "containers.cpp", "gcc", "O2"),
]
DEAD_ENDS = 12
# Where .ARM.exidx and the instructions near a trap may leave two frames possible.
AMBIGUOUS = ("trap_in_a_switch", "trap_beside_an_end")


@functools.cache
def result_of(case):
    return case.judge()


@pytest.mark.parametrize("case", CASES, ids=str)
def test_no_frame_is_wrong_and_packed_traces_are_complete(case):
    result = result_of(case)
    faults, excused = standards.sort_wrong_traces(result)
    print(*excused, sep="\n")
    assert len(result.points) > 500
    assert faults == []
    for table in standards.PACKED:
        share = result.share_complete(table)
        assert share >= standards.LEAST_PACKED_SHARE, standards.packed_stops(result)
    if "exidx" in result.tables:
        unproven = [each for each in result.select("exidx", "stopped") if "proven" in each["why"]]
        # Only the jumps through a table of addresses that nothing ties to a call or a return.
        places = {result.instruction(each).function.split(".")[0] for each in unproven}
        assert places <= {"interpreter", "with_switch", "aligned_frame"}


def test_the_oracle_notices_a_wrong_table():
    case = Case("cortex-m3", "shapes.c")
    firmware, other = case.build(), Case("cortex-m3", "shapes.c", level="O0").build()
    result = judge(firmware, {"packed": ("packed", other.elf)})
    assert len(result.wrong("packed")) > 50
    assert result.share_complete("packed") < 0.5


def test_it_shows_that_clang_s_epilogues_have_wrong_cfi():
    _, excused = standards.sort_wrong_traces(result_of(Case("aarch64", "shapes.c", "clang", "O2")))
    assert any(": ret" in each and "CFA=" in each for each in excused)


@pytest.mark.parametrize(
    "case",
    [
        Case("cortex-m0", "dead_ends.c", "gcc", "O2"),
        Case("cortex-m3", "dead_ends.c", "gcc", "O2"),
        Case("cortex-m3", "dead_ends.c", "gcc", "O0"),
        Case("cortex-m3", "dead_ends.c", "clang", "Os"),
        Case("cortex-a15", "dead_ends.c", "gcc", "O2"),
    ],
    ids=str,
)
def test_traps_and_endless_loops_have_their_callers(case):
    firmware = case.build()
    tables = all_tables(firmware, case.compiler)
    tables.pop("eh_frame", None)
    ends = set()
    for number in range(DEAD_ENDS):
        result = judge(firmware, tables, qemu_flags=choose(firmware, number), patience=100)
        end = result.points[-1]
        ends.add(function := disassemble(firmware)[end].function)
        assert standards.sort_wrong_traces(result)[0] == []
        for each in result.findings:
            may_stop = each["table"] == "exidx" and function in AMBIGUOUS
            assert each["address"] != end or may_stop, result.explain(each)
    assert len(ends) == DEAD_ENDS


@pytest.mark.parametrize(
    "target, table",
    [
        ("cortex-m0", "native"),
        ("cortex-m4f", "packed"),
        ("cortex-a15", "native"),
        ("aarch64", "packed"),
        ("mips32el", "packed"),
        ("x86_64", "packed"),
    ],
)
def test_the_device_is_right_from_a_timer_that_lands_on_every_instruction(target, table):
    firmware = Case(target, "shapes.c").build("stepper.c", table=table)
    verdicts, instructions = on_device.own_verdicts(firmware)
    code = disassemble(firmware)
    assert [str(code[pc]) for pc, each in verdicts.items() if each == "wrong"] == []
    # The program's own interrupt handlers do not run while it is stepped.
    assert len(verdicts) > 0.75 * instructions
    complete = sum(each == "complete" for each in verdicts.values())
    assert complete >= (1 if table == "packed" else 0.6) * len(verdicts)
