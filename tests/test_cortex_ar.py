"""What is particular to Cortex-A and Cortex-R: modes, aborts, and two instruction sets."""

import itertools

import pytest

from support.firmware import run
from support.scenario import MAIN, play
from support.sweep import sweep
from support.traces import printed_traces

R5, A15 = TARGETS = ["cortex-r5", "cortex-a15"]
STATES = ["-marm", "-mthumb"]
SOURCES = ["arm/cortex_ar.c", "arm/cortex_ar.S"]
MODES = {"User": 0x10, "FIQ": 0x11, "IRQ": 0x12, "Supervisor": 0x13, "System": 0x1F}
MODES |= {"Abort": 0x17, "Undefined": 0x1B}
LOST = "stopped: a register that is needed was not saved"


def take(target, scenario, mode="System", state="-marm", **options):
    return play(target, SOURCES, scenario, MODES[mode], flags=("-O2", state), **options)


def check(outcome, scenario, words, mode="System"):
    """The cause, the instruction that the source marks, and the calls that led to it."""
    report = outcome.report
    unmapped = f"{outcome.address('board_unmapped'):#010x}"
    assert report.headline == f"{words.format(unmapped=unmapped)}, in {mode} mode"
    assert report.frames[0].pc == report.registers["pc"] == outcome.address(f"{scenario}_at")
    assert outcome.trace == ([f"{scenario}_body", "variable_frame"], "complete")


LOAD = "data abort: no mapping reading {unmapped}"
CAUSES = {
    "load": LOAD,
    "store": "data abort: no mapping writing {unmapped}",
    "undefined": "undefined instruction",
    "system_call": "supervisor call",
    "breakpoint": "prefetch abort: breakpoint or watchpoint",
}


@pytest.mark.parametrize("target,state,scenario", itertools.product(TARGETS, STATES, CAUSES))
def test_each_exception_gives_its_own_instruction(target, state, scenario):
    check(take(target, scenario, state=state), scenario, CAUSES[scenario])


@pytest.mark.parametrize("target,state", itertools.product(TARGETS, STATES))
@pytest.mark.parametrize("vector", ["unspool_fault_entry", "unspool_arm_prefetch_abort_entry"])
def test_a_prefetch_abort_gives_the_address_then_the_caller(target, state, vector):
    outcome = take(target, "wild_call", state=state, macros=[f"FAULT_VECTOR {vector}"])
    bad = outcome.address("board_unmapped")
    headline = f"prefetch abort: no mapping fetching {bad:#010x}, in System mode"
    assert (outcome.report.headline, outcome.report.frames[0].pc) == (headline, bad)
    assert outcome.trace == ([None, "wild_call_body", "variable_frame"], "complete")


def test_the_entry_for_data_aborts_alone():
    check(take(R5, "load", macros=["FAULT_VECTOR unspool_arm_data_abort_entry"]), "load", LOAD)


@pytest.mark.parametrize(
    "scenario,words",
    [
        ("short_unmapped", LOAD),
        ("short_protected", "data abort: protection fault writing {unmapped}"),
        ("short_domain", "data abort: domain fault reading {unmapped}"),
        ("bus_error", "data abort: bus error reading {unmapped}"),
        ("floats_off", "undefined instruction"),
    ],
)
def test_a_report_needs_neither_one_table_format_nor_the_mmu_nor_the_fpu(scenario, words):
    check(take(A15, scenario), scenario, words)


@pytest.mark.parametrize("target,table", [(R5, "packed"), (A15, "eh_frame"), (A15, "native")])
def test_a_report_makes_no_unaligned_access(target, table):
    outcome = take(target, "unaligned", table=table)
    address = outcome.address("task_stack") + 1
    check(outcome, "unaligned", f"data abort: unaligned access reading {address:#010x}")


@pytest.mark.parametrize("target,table", [(R5, "native"), (A15, "packed")])
@pytest.mark.parametrize("mode", MODES)
def test_banked_registers_come_from_the_interrupted_mode(target, table, mode):
    # An exception from its own mode overwrites lr, so there the function has to have saved it.
    scenario = "load_after_call" if mode == "Abort" else "load"
    check(take(target, scenario, mode, table=table), scenario, LOAD, mode)


@pytest.mark.parametrize("table", ["native", "packed"])
@pytest.mark.parametrize("scenario,mode", [("load", "Abort"), ("system_call", "Supervisor")])
def test_a_leaf_whose_lr_the_exception_overwrote_has_no_caller(table, scenario, mode):
    assert take(R5, scenario, mode, table=table).trace == ([f"{scenario}_body"], LOST)


@pytest.mark.parametrize("target", TARGETS)
def test_a_stack_overflow_is_named(target):
    outcome = take(target, "overflow")
    assert outcome.report.headline.startswith("data abort: stack overflow: no mapping writing")
    assert outcome.trace[0] == ["recurse"]


HANDLED = {"handled_undefined": 1, "handled_call": 2, "handled_breakpoint": 3, "handled_load": 4}
THROUGH_ENTRY = "FAULT_VECTOR unspool_arm_exception_entry"


@pytest.mark.parametrize("scenario", HANDLED)
@pytest.mark.parametrize(
    "target,state,mode,table",
    [(R5, "-mthumb", "User", "packed"), (A15, "-marm", "Supervisor", "native")],
)
def test_a_handler_can_resume_and_trace_from_each_vector(scenario, target, state, mode, table):
    outcome = take(target, scenario, mode, state, macros=[THROUGH_ENTRY, "HANDLES 0"], table=table)
    (context,) = printed_traces(outcome.log, "context")
    thumb = state == "-mthumb"
    past = (2 if thumb else 4) if scenario == "handled_call" else 0
    assert context.why == HANDLED[scenario]
    assert context.pcs[0] == outcome.address(f"{scenario}_at") + past + thumb
    assert outcome.agreed_trace() == ([f"{scenario}_body", "variable_frame"], "complete")


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("mode", ["System", "IRQ"])
def test_a_trace_crosses_a_fiq(state, mode):
    outcome = take(R5, "fiq", mode, state)
    assert outcome.agreed_trace() == (["fiq_handler", "fiq_body", "variable_frame"], "complete")
    assert [each.pc for each in outcome.report.frames if each.interrupted] == [
        outcome.address("fiq_at")
    ]


def test_a_handler_can_give_up_and_report():
    outcome = take(A15, "handled_load", macros=[THROUGH_ENTRY, "HANDLES 1"])
    assert outcome.report.headline.startswith("data abort: no mapping reading 0x90000000")
    assert outcome.report.registers["sp"] == printed_traces(outcome.log, "context")[0].pcs[1]
    assert outcome.trace == (["handled_load_body", "variable_frame"], "complete")


@pytest.mark.parametrize("table", ["native", "eh_frame", "packed"])
def test_interrupts_at_every_instruction_of_mixed_code_and_its_veneers(table):
    seen, stopped = sweep(A15, table=table)
    veneers = {name for name in seen if name.startswith("__")}
    assert len(veneers) >= 4
    # The linker writes no table for its veneers.
    assert stopped <= (set() if table == "packed" else veneers)


@pytest.mark.parametrize(
    "target,compiler,state,table",
    [
        (R5, "gcc", "-marm", "native"),
        (R5, "gcc", "-mthumb", "packed"),
        (A15, "gcc", "-marm", "eh_frame"),
        (A15, "gcc", "-marm -O0", "native"),
        (R5, "clang", "-marm", "packed"),
        (R5, "clang", "-mthumb", "native"),
    ],
)
@pytest.mark.parametrize(
    "kind,mode,body",
    [
        ("IRQ", "IRQ", "RETURNS"),
        ("IRQ", "IRQ", "FAULTS"),
        ("FIQ", "FIQ", "RETURNS"),
        ("FIQ", "FIQ", "NEVER_RETURNS"),
        ("SWI", "Supervisor", "RETURNS"),
        ("ABORT", "Abort", "NEVER_RETURNS"),
    ],
)
def test_a_handler_with_the_interrupt_attribute_ends_the_trace(
    target, compiler, state, table, kind, mode, body
):
    macros = (f"KIND {kind}", body)
    options = {
        "table": table,
        "compiler": compiler,
        "flags": ("-O2", *state.split()),
        "macros": macros,
    }
    outcome = play(target, ["arm/cortex_ar_attribute.c"], "take_exception", MODES[mode], **options)
    assert (outcome.trace if body == "FAULTS" else outcome.agreed_trace()) == (["handler"], LOST)


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("table", ["native", "packed"])
def test_a_function_that_pushes_like_a_handler_is_none(state, table):
    options = {"table": table, "flags": ("-Os", state)}
    outcome = play(R5, ["arm/cortex_ar_attribute.c"], "lookalike", macros=["KIND IRQ"], **options)
    listing = run(
        outcome.firmware.target.tool("objdump"), "--disassemble=lookalike", outcome.firmware.elf
    )
    assert "{r0, r1, r2, r3, r4, lr}" in listing.stdout
    assert outcome.agreed_trace() == (["lookalike", *MAIN], "complete")
