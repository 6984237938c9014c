"""C++ exceptions and the _Unwind ABI on every target."""

import pytest

from support.exceptions import CLANG, RUNTIME, assert_all_cases_pass, build_with_runtime
from support.firmware import TOOL, build, run
from support.matrix import CONFIGURATIONS, QEMU_TARGETS
from support.report import only_report
from support.traces import own_frames

LANGUAGE = ("language.cpp", "registers.S", "no_heap.c")
ABI = ("abi.cpp", "c_cleanups.c", "foreign.S")
WITH_CLEANUPS = ("-O2", "-fexceptions")
TABLES = ["native", "packed"]
NANO = ("--specs=nano.specs",)
TIMEOUT = 'sensor::Timeout: "no reply?unspool: complete"'


@pytest.mark.parametrize("target,table", CONFIGURATIONS)
def test_the_language_works_without_a_heap(target, table):
    assert_all_cases_pass(build_with_runtime(target, *LANGUAGE, table=table), "language.cpp")


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("target", ["cortex-m4f", "mips32el", "x86_64", "aarch64"])
def test_the_language_works_from_clang(target, table):
    firmware = build_with_runtime(target, *LANGUAGE, table=table, compiler="clang", flags=CLANG)
    assert_all_cases_pass(firmware, "language.cpp")


@pytest.mark.parametrize(
    "target,table,libc,flags",
    [
        ("cortex-m3", "packed", "newlib", ("-Os", "-flto")),
        ("cortex-m3", "native", "picolibc", ("-Os",)),
        ("cortex-m3", "native", "newlib", ("-O1", "-Wl,--no-gc-sections")),
        ("x86_64", "packed", "newlib", ("-Os",)),
    ],
)
def test_the_language_works_in_other_builds(target, table, libc, flags):
    firmware = build_with_runtime(target, *LANGUAGE, table=table, libc=libc, flags=flags)
    assert_all_cases_pass(firmware, "language.cpp")


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("target", QEMU_TARGETS)
def test_the_abi_serves_other_languages(target, table):
    firmware = build_with_runtime(target, *ABI, table=table, flags=WITH_CLEANUPS)
    assert_all_cases_pass(firmware, "abi.cpp")


@pytest.mark.parametrize("room", [(), ("-DROUTE_BYTES=0",), ("-DROUTE_BYTES=250",)], ids=str)
@pytest.mark.parametrize("target", ["cortex-m3", "mips32el", "x86_64"])
def test_cleanups_run_whatever_room_the_route_has(target, room):
    flags = ("-O2", "-Wp,-std=gnu++14", "-Wno-deprecated", *room)
    assert_all_cases_pass(build_with_runtime(target, "routes.cpp", flags=flags), "routes.cpp")


def ending(target, table, scenario, link_flags=(), **options):
    link_flags = (f"-Wl,--defsym=scenario={scenario}", *link_flags)
    firmware = build_with_runtime(
        target, "endings.cpp", table=table, link_flags=link_flags, **options
    )
    return firmware, *firmware.run()


def reported(*arguments, **options):
    """The headline and the functions of the one report, and what was printed before it."""
    firmware, log, status = ending(*arguments, **options)
    report = only_report(log)
    assert status != 0
    return report.headline, own_frames(firmware, report), log.split("unspool: ")[0]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("target", QEMU_TARGETS)
def test_an_uncaught_exception_is_reported_from_its_throw(target, table):
    headline, functions, before = reported(target, table, "uncaught")
    assert headline == f"uncaught exception {TIMEOUT}"
    assert functions == ["thrower", "uncaught", "main", "board_start"]
    assert before == ""


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("target", ["cortex-m3", "mips32el"])
@pytest.mark.parametrize(
    "scenario,headline,frames,before",
    [
        (
            "through_noexcept",
            f"uncaught exception {TIMEOUT}, leaving a noexcept function",
            ["thrower", "uncaught", "through_noexcept"],
            "",
        ),
        ("rethrown_pointer", f"uncaught exception {TIMEOUT}", ["rethrown_pointer"], ""),
        (
            "handler_chains",
            f"uncaught exception {TIMEOUT}",
            ["thrower", "uncaught", "handler_chains"],
            "own handler\n",
        ),
        ("nothing_to_rethrow", "terminate without an exception", ["nothing_to_rethrow"], ""),
        (
            "too_large",
            "an exception of 41 bytes exceeds 40; raise the size in UNSPOOL_EXCEPTIONS",
            ["too_large"],
            "",
        ),
        (
            "exhausted",
            "all 3 exception objects are in use; raise the count in UNSPOOL_EXCEPTIONS",
            ["exhausted"] * 4,
            " 0x00000001\n 0x00000002\n 0x00000003\n",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_other_endings_are_reported(target, table, scenario, headline, frames, before):
    actual, functions, printed = reported(target, table, scenario)
    assert (actual, printed) == (headline, before)
    assert functions[-len(frames) - 2 :] == [*frames, "main", "board_start"]


@pytest.mark.parametrize(
    "scenario,mangled",
    [
        ("an_integer", "m"),
        ("a_string", "PKc"),
        ("a_local_class", "N12_GLOBAL__N_15LocalE"),
        ("a_standard_class", "St8bad_cast"),
    ],
)
def test_a_type_is_named_as_cxxfilt_names_it(scenario, mangled):
    name = run("arm-none-eabi-c++filt", "-t", mangled).stdout.strip()
    assert (
        reported("cortex-m3", "native", scenario)[0].split(': "')[0] == f"uncaught exception {name}"
    )


def test_a_template_keeps_its_mangled_name():
    assert reported("cortex-m3", "native", "a_template")[0].endswith(" N6sensor8NumberedILi3EEE")


@pytest.mark.parametrize("table", TABLES)
def test_a_throw_does_not_leave_an_interrupt_handler(table):
    headline, functions, before = reported("cortex-m3", table, "in_an_interrupt")
    assert headline.endswith(", leaving an interrupt handler") and before == ""
    assert functions[:2] == ["thrower", "in_an_interrupt"]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("target", ["cortex-m3", "mips32el"])
def test_the_firmware_s_terminate_handler_runs_as_on_libgcc(target, table):
    expected = ending(target, "native", "own_handler", libraries=("-lunspool",))[1:]
    assert ending(target, table, "own_handler")[1:] == expected == ("unwound\nown handler\n", 0)


@pytest.mark.parametrize("scenario", ["own_throw", "through_qsort"])
@pytest.mark.parametrize("link_flags", [(), NANO])
def test_a_packed_table_carries_throws_through_a_stock_libc(scenario, link_flags):
    assert ending("cortex-m3", "packed", scenario, link_flags)[1:] == ("unwound\ncaught\n", 0)


def test_without_one_a_throw_through_qsort_names_the_cause():
    headline, functions, _ = reported("cortex-m3", "native", "through_qsort")
    assert headline == "uncaught exception int, search stopped: no unwind information"
    assert functions[-1] == "qsort"


def test_an_empty_table_names_the_cause():
    assert "unspool pack" in reported("cortex-m3", "packed", "own_throw", pack=None)[0]


def test_nano_s_own_throws_abort_with_a_trace():
    headline, functions, _ = reported("cortex-m3", "packed", "library_throw", NANO)
    assert headline == "panic: abort" and functions[-3:] == ["library_throw", "main", "board_start"]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("target", ["cortex-m3", "mips32el", "x86_64"])
def test_firmware_whose_only_throw_is_in_libstdcxx(target, table):
    firmware = build_with_runtime(target, "library_only.cpp", "no_heap.c", table=table)
    report = only_report(firmware.run()[0])
    assert report.headline == 'uncaught exception std::bad_alloc: "std::bad_alloc"'
    assert own_frames(firmware, report) == ["_ZSt17__throw_bad_allocv", "main", "board_start"]
    assert not {"__gnu_Unwind_RaiseException", "_Unwind_Find_FDE"} & set(firmware.symbols)


@pytest.mark.parametrize("target", ["cortex-m3", "mips32el"])
def test_firmware_pays_only_for_what_it_uses(target):
    quiet = build(
        target, "examples/demo/sensor.c", table="packed", libraries=RUNTIME, setup=False, pack=None
    )
    assert not {"unspool_jump_to_cursor", "unspool_exception_pool"} & set(quiet.symbols)
    throwing = build_with_runtime(target, *LANGUAGE, table="packed")
    assert not {"unspool_ehabi_rule", "unspool_cfi_read_fde"} & set(throwing.symbols)
    assert not {"unspool_route_shortcut", "unspool_route_room"} & set(throwing.symbols)
    assert "restore" in run(TOOL, "pack", throwing.elf).stdout


# The ticks in about a hundred instructions.
SLICES = {"cortex-m0": 200, "cortex-m3": 320, "mips32el": 4000}


def run_tasks(target, table, *flags):
    flags = ("-O2", f"-DSHORTEST_SLICE={SLICES[target]}", *flags)
    return build_with_runtime(target, "tasks.cpp", "no_heap.c", table=table, flags=flags).run(
        timeout=30
    )


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("target", SLICES)
def test_each_task_keeps_its_own_exceptions(target, table):
    assert run_tasks(target, table) == ("done\n", 0)


def test_without_the_hook_tasks_mix_theirs_up():
    assert run_tasks("cortex-m3", "native", "-DWITHOUT_HOOK")[1] != 0
