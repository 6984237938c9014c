"""What is particular to x86_64: gates, IST stacks, compiled handlers, the upper half, Linux."""

import pytest

from layout import BUILD, ROOT
from support.firmware import TOOL, run, scratch_path
from support.report import only_report
from support.scenario import MAIN, play
from support.traces import COMPLETE, printed_traces

HERE = ROOT / "tests" / "firmware" / "x86_64"
TABLES = ["native", "packed"]
ERROR_CODE, OWN_STACK = 1, 2


def faults(scenario, variant=0, **options):
    return play("x86_64", ["x86_64/faults.c"], scenario, variant, **options)


@pytest.mark.parametrize(
    "scenario,headline",
    [
        ("divide", "0: division by zero or overflow"),
        ("breakpoint", "3: breakpoint"),
        ("undefined", "6: undefined instruction"),
        ("fpu_off", "7: FPU is off"),
        ("non_canonical", "13: general protection fault (non-canonical address, misaligned"),
        ("bad_selector", "13: general protection fault, with selector 0x1230"),
        ("missing_gate", "13: general protection fault, in the gate of vector"),
        ("read", "14: page fault reading unmapped memory at 0x0000000070000008"),
        ("write", "14: page fault writing unmapped memory at 0x0000000070000010"),
    ],
)
def test_the_cause_is_in_plain_words(scenario, headline):
    outcome = faults(scenario)
    report = outcome.report
    assert report.headline.startswith(f"exception {headline}")
    assert report.frames[0].pc == report.registers["rip"] == outcome.address(f"{scenario}_at")
    assert report.registers["rbx"] == outcome.address("board_unmapped")
    assert outcome.trace == ([scenario, *MAIN], "complete")


@pytest.mark.parametrize("variant,inner,error", [(0, "undefined", 0), (ERROR_CODE, "write", 2)])
def test_a_gate_can_name_the_fault_entry_itself(variant, inner, error):
    outcome = faults("straight_from_the_gate", variant)
    assert outcome.report.registers["err"] == error
    assert outcome.trace == ([inner, "straight_from_the_gate", *MAIN], "complete")


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("own_stack,cause", [(0, "8: double fault"), (1, "14: page fault")])
def test_a_stack_overflow_is_named_and_traced(table, own_stack, cause):
    outcome = faults("overflow", own_stack, table=table)
    assert outcome.report.headline.startswith(f"exception {cause}")
    assert "stack overflow" in outcome.report.headline
    assert 0 < outcome.address("board_ram_start") - outcome.report.registers["cr2"] < 256
    # Frames of 224 bytes, on a stack of 2048.
    assert outcome.trace == (["recurse"] * 10, "complete")


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("variant", range(4))
def test_a_handled_exception_is_crossed_and_resumed(table, variant):
    outcome = faults("handled", variant, table=table)
    inner, context = ("resumes_write", [14, 2]) if variant & 1 else ("resumes_undefined", [6, 0])
    assert outcome.agreed_trace() == ([inner, "handled", *MAIN], "complete")
    assert printed_traces(outcome.log, "context")[0].pcs == context
    interrupted = [frame.pc for frame in outcome.report.frames if frame.interrupted]
    assert interrupted == [outcome.address(f"{inner}_at")]


def test_a_handler_can_give_up():
    outcome = faults("handled", ERROR_CODE | 4)
    assert outcome.report.headline.endswith("writing unmapped memory at 0x0000000070000010")
    assert outcome.trace == (["resumes_write", "handled", *MAIN], "complete")


@pytest.mark.parametrize(
    "form", ["high_register", "short_offset", "long_offset", "indexed", "stack", "global"]
)
def test_each_form_of_call_through_a_bad_pointer(form):
    outcome = faults(f"call_{form}")
    assert outcome.report.headline.endswith("executing unmapped memory at 0x0000000070000000")
    assert outcome.trace == ([None, f"call_{form}", *MAIN], "complete")


# ---- __attribute__((interrupt)); the flags are those of handlers.c ----

NEVER_RETURNS, FAULTS = 4, 8
BUILDS = pytest.mark.parametrize(
    "compiler,level,table",
    [("gcc", "-O0", "native"), ("gcc", "-O2", "native"), ("gcc", "-O2", "packed")]
    + [("clang", "-O2", table) for table in TABLES],
)


def handlers(scenario, variant, compiler, level, table):
    options = {"compiler": compiler, "flags": (level, "-mgeneral-regs-only"), "table": table}
    return play("x86_64", ["x86_64/handlers.c"], scenario, variant, **options)


@BUILDS
@pytest.mark.parametrize(
    "variant", [0, ERROR_CODE | OWN_STACK, NEVER_RETURNS | OWN_STACK, NEVER_RETURNS | ERROR_CODE]
)
def test_a_trace_crosses_a_compiled_handler(compiler, level, table, variant):
    outcome = handlers("compiled_handler", variant, compiler, level, table)
    kind = "coded" if variant & ERROR_CODE else "plain"
    inner = (
        ["trace_and_exit", f"{kind}_final"] if variant & NEVER_RETURNS else [f"{kind}_returning"]
    )
    expected = [*inner, f"{kind}_victim", "compiled_handler", *MAIN]
    assert outcome.agreed_trace() == (expected, "complete")
    assert [frame.interrupted for frame in outcome.report.frames].index(True) == len(inner) + 1


@BUILDS
def test_a_fault_in_a_compiled_handler_that_calls_nothing(compiler, level, table):
    outcome = handlers("compiled_handler", FAULTS, compiler, level, table)
    expected = ["plain_faulting", "plain_victim", "compiled_handler", *MAIN]
    assert outcome.trace == (expected, "complete")


@BUILDS
def test_what_an_old_interrupt_left_is_no_frame(compiler, level, table):
    outcome = handlers("stale_interrupt", 0, compiler, level, table)
    expected = ["ordinary", "over_old_interrupt", "stale_interrupt", *MAIN]
    assert outcome.agreed_trace() == (expected, "complete")
    assert not any(frame.interrupted for frame in outcome.report.frames)


# ---- Other addresses ----


@pytest.mark.parametrize("table", TABLES)
def test_a_kernel_in_the_upper_half(table):
    flags = ("-O2", "-mcmodel=kernel", "-DBOARD_VIRTUAL_BASE=0xffffffff80000000")
    options = {"flags": flags, "script": HERE / "upper_half.ld", "pack": ("--lines",)}
    outcome = faults("handled", ERROR_CODE | OWN_STACK, table=table, **options)
    assert outcome.agreed_trace() == (["resumes_write", "handled", *MAIN], "complete")
    assert all(frame.pc >> 31 == 0x1FFFFFFFF for frame in outcome.report.frames)
    decoded = run(TOOL, "decode", outcome.firmware.elf, input=outcome.log).stdout
    assert "resumes_write+0x" in decoded and "faults.c:" in decoded


@pytest.mark.parametrize(
    "flags",
    [
        ("-pie", "-fpie"),
        ("-no-pie", "-DTEST_PACKED"),
        ("-static", "-Wl,--eh-frame-hdr", "-DTHROUGH_LIBC"),
        ("-static", "-fno-pie", "-DTEST_PACKED", "-DTHROUGH_LIBC"),
    ],
)
def test_a_linux_program_agrees_with_libgcc(flags):
    program = scratch_path(flags)
    archive = BUILD / "x86_64" / "libunspool.a"
    sources = (f"-I{ROOT}/include", HERE / "hosted.c", archive)
    run("gcc", "-O2", "-g", *flags, "-Wl,--fatal-warnings", *sources, "-o", program)
    if "-DTEST_PACKED" in flags:
        run(TOOL, "pack", program)
    done = run(program, check=False)
    (ours,), (theirs,) = (printed_traces(done.stdout, each) for each in ("ours", "libgcc"))
    assert len(theirs.pcs) >= 3
    assert (done.returncode, ours.why, ours.pcs[1:]) == (1, COMPLETE, theirs.pcs[1:])
    assert [frame.pc for frame in only_report(done.stdout).frames[1:]] == theirs.pcs[1:]
