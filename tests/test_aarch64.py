"""What is particular to AArch64: ESR, two stack pointers, and signed return addresses."""

import pytest

from support.scenario import MAIN, play
from support.sweep import sweep
from support.traces import printed_traces

ON_MAIN_STACK, ON_TASK_STACK, AT_EL0, SIGNED = 0, 1, 2, 4
TABLES = ["native", "packed"]
SIGNING_CPU = ("-cpu", "max,pauth-impdef=on")


def take(scenario, variant=ON_MAIN_STACK, **options):
    return play("aarch64", ["arm/aarch64.c"], scenario, variant, **options)


def calls(scenario, variant=ON_MAIN_STACK):
    below = [scenario, *MAIN] if variant & 3 == ON_MAIN_STACK else []
    return [f"{scenario}_body", "variable_frame", *below]


UNMAPPED = "0x0000000090000000"
CAUSES = {
    "load": f"data abort: no mapping reading {UNMAPPED}",
    "store": f"data abort: no mapping writing {UNMAPPED}",
    "bus_error": f"data abort: bus error reading {UNMAPPED}",
    "unaligned": "data abort: unaligned access reading {odd:#018x}",
    "undefined": "undefined instruction",
    "system_call": "system call 7",
    "breakpoint": "breakpoint 9",
    "floats_off": "FPU is off",
}


@pytest.mark.parametrize("scenario", CAUSES)
def test_each_exception_in_plain_words_at_its_own_instruction(scenario):
    outcome = take(scenario)
    assert outcome.report.headline == CAUSES[scenario].format(odd=outcome.address("task_stack") + 1)
    assert outcome.report.frames[0].pc == outcome.address(f"{scenario}_at")
    assert outcome.trace == (calls(scenario), "complete")


def test_a_report_shows_the_registers_that_the_entry_borrows():
    registers = take("load").report.registers
    assert registers["x0"] == registers["far"] == int(UNMAPPED, 16)
    assert registers["esr"] >> 26 == 0x25


@pytest.mark.parametrize(
    "scenario,words",
    [
        ("call_null", "instruction abort: protection fault fetching 0x0000000000000000"),
        ("call_misaligned", "jump to a misaligned address, {odd:#018x}"),
    ],
)
def test_a_bad_call_is_named(scenario, words):
    outcome = take(scenario)
    assert outcome.report.headline == words.format(odd=outcome.address("task_stack") + 2)
    frames, end = outcome.trace
    assert (frames[1:], end) == (calls(scenario), "complete")


@pytest.mark.parametrize("variant,mode", [(ON_MAIN_STACK, 5), (ON_TASK_STACK, 4), (AT_EL0, 0)])
def test_a_fault_finds_the_stack_that_was_in_use(variant, mode):
    outcome = take("undefined", variant)
    assert outcome.report.registers["spsr"] % 16 == mode
    assert outcome.trace == (calls("undefined", variant), "complete")


def test_a_stack_overflow_is_named():
    outcome = take("overflow")
    assert outcome.report.headline.startswith("data abort: stack overflow: no mapping writing")
    assert outcome.trace[0] == ["recurse", "overflow_body"]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("variant", [ON_MAIN_STACK, AT_EL0])
def test_a_handler_can_resume_and_trace(table, variant):
    outcome = take("handled", variant, table=table, macros=["HANDLES 0"])
    assert outcome.agreed_trace() == (calls("handled", variant), "complete")


def test_a_handler_works_with_the_fpu_off_and_can_give_up():
    outcome = take("handled_without_floats", macros=["HANDLES 1"])
    assert outcome.report.headline == "breakpoint 1"
    assert outcome.trace == (calls("handled_without_floats"), "complete")


@pytest.mark.parametrize("table", TABLES)
def test_interrupts_at_every_instruction(table):
    assert sweep("aarch64", table=table)[1] == set()


SIGNING = [
    ("gcc", "-mbranch-protection=pac-ret"),
    ("gcc", "-march=armv8.3-a -mbranch-protection=pac-ret+leaf+b-key"),
    ("clang", "-mbranch-protection=standard"),
]


def with_signing(scenario, variant, compiler, flags, table="native"):
    options = {"compiler": compiler, "flags": ("-O2", *flags.split()), "table": table}
    return take(scenario, variant | SIGNED, qemu=SIGNING_CPU, **options)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("variant", [ON_MAIN_STACK, ON_TASK_STACK])
@pytest.mark.parametrize("compiler,flags", SIGNING)
def test_signed_return_addresses(compiler, flags, variant, table):
    outcome = with_signing("traced", variant, compiler, flags, table)
    assert outcome.agreed_trace() == (calls("traced", variant), "complete")
    saved = printed_traces(outcome.log, "saved")[0].pcs[0]
    assert saved >> 32 != 0 and saved % (1 << 32) == outcome.report.frames[2].pc


@pytest.mark.parametrize("compiler,flags", SIGNING)
def test_a_forged_return_address_is_named_and_is_no_frame(compiler, flags):
    report = with_signing("forged", ON_MAIN_STACK, compiler, flags).report
    assert report.headline == "return address failed authentication"
    assert report.frames == []
    assert report.end.startswith("stopped: damaged return address")
