"""What is particular to Cortex-M: exception frames, faults, security and foreign start-up."""

import itertools

import pytest

from layout import ROOT
from support.firmware import build, run, scratch_path
from support.report import only_report
from support.scenario import MAIN, Outcome, play
from support.traces import STOP, printed_traces

M0, M3, M4F, M33 = ALL = ["cortex-m0", "cortex-m3", "cortex-m4f", "cortex-m33"]
MAINLINE = ALL[1:]
TABLES = ["native", "packed"]
HERE = ROOT / "tests" / "firmware" / "arm"

# ---- Exception frames; the flags are those of cortex_m_frames.c ----

PROCESS_STACK, MISALIGNED, FLOATS, EAGER, IN_HANDLER, FAULT, UNPRIVILEGED = (
    1 << bit for bit in range(7)
)
FRAMES = ["arm/cortex_m_frames.c", "arm/cortex_m_frames.S"]
LAYOUTS = [
    (target, stack | padding | floats)
    for target in ALL
    for stack, padding in itertools.product([0, PROCESS_STACK], [0, MISALIGNED])
    for floats in ([0, FLOATS, FLOATS | EAGER] if target in (M4F, M33) else [0])
]


def calls_in(variant):
    top = "with_misaligned_sp" if variant & MISALIGNED else "with_aligned_sp"
    below = [] if variant & PROCESS_STACK else ["exception_frame", *MAIN]
    return [top, "worker", "thread", *below]


@pytest.mark.parametrize("target,variant", LAYOUTS)
def test_a_fault_finds_sp_and_the_callers_in_each_frame_layout(target, variant):
    outcome = play(target, FRAMES, "exception_frame", variant | FAULT)
    registers = outcome.report.registers
    assert outcome.trace == (calls_in(variant), "complete")
    assert registers["sp"] == registers["r2"]
    # The processor's own account of the frame, so that the variant is known to have happened.
    assert registers["sp"] % 8 == (4 if variant & MISALIGNED else 0)
    assert bool(registers["exc"] & 4) == bool(variant & PROCESS_STACK)
    assert bool(registers["exc"] & 16) != bool(variant & FLOATS)


@pytest.mark.parametrize("target,variant", LAYOUTS)
def test_a_handler_traces_through_each_frame_layout(target, variant):
    outcome = play(target, FRAMES, "exception_frame", variant | IN_HANDLER, table="packed")
    assert outcome.agreed_trace() == (["SVC_Handler", *calls_in(variant)], "complete")
    assert sum(frame.interrupted for frame in outcome.report.frames) == 2


@pytest.mark.parametrize("target", MAINLINE)
def test_a_fault_in_an_unprivileged_task(target):
    variant = PROCESS_STACK | UNPRIVILEGED | FAULT
    assert play(target, FRAMES, "exception_frame", variant).trace == (calls_in(variant), "complete")


@pytest.mark.parametrize("target,table", itertools.product(MAINLINE, TABLES))
@pytest.mark.parametrize(
    "below,stop", [([], "COMPLETE"), (["undescribed_entry"], "NO_UNWIND_INFO")]
)
def test_an_unprivileged_task_traces_itself(target, table, below, stop):
    source = ["arm/cortex_m_unprivileged.c"]
    outcome = play(target, source, "unprivileged", len(below), table=table)
    assert outcome.status == 0, outcome.log
    (trace,) = printed_traces(outcome.log, "trace")
    names = [outcome.firmware.function_at(pc - 1) for pc in trace.pcs]
    assert (names, trace.why) == (["unprivileged_task", *below], STOP[stop])


# ---- Causes ----

FAULTS = ["arm/cortex_m_faults.c"]
READING, WRITING = (f"BusFault: bus error {access} 0x70000000" for access in ("reading", "writing"))
CAUSES = {
    "undefined": "UsageFault: undefined instruction",
    "divide": "UsageFault: division by zero",
    "unaligned": "UsageFault: unaligned access",
    "floats_off": "UsageFault: FPU or coprocessor is off",
    "even_call": "UsageFault: jump without the Thumb bit",
    "protected_write": "MemManage: protection fault writing {guard:#010x}",
    "protected_call": "MemManage: executing protected memory",
    "unmapped_call": "BusFault: bus error fetching code",
    "read_word": READING,
    "write_word": WRITING,
    "nmi": "NMI",
}
ENCODINGS = {
    **dict.fromkeys(["read_signed_byte", "read_wide", "read_many"], READING),
    **dict.fromkeys(["write_indexed", "write_pair", "write_many"], WRITING),
}
ABOVE = {"even_call": ["set_guard"], "protected_call": ["task_stack"], "unmapped_call": [None]}


@pytest.mark.parametrize(
    "target,scenario",
    [*itertools.product(MAINLINE, CAUSES), *itertools.product([M3], ENCODINGS)],
)
def test_each_fault_in_plain_words(target, scenario):
    outcome = play(target, FAULTS, scenario, 1, link_flags=("-Wl,-u,task_stack",))
    words = (CAUSES | ENCODINGS)[scenario].format(guard=outcome.address("task_stack"))
    assert outcome.report.headline == words
    above = [*ABOVE[scenario], "call"] if scenario in ABOVE else []
    assert outcome.trace == ([*above, scenario, *MAIN], "complete")


def test_a_fault_that_escalates_keeps_its_cause():
    assert play(M3, FAULTS, "divide").report.headline == "HardFault: division by zero"


@pytest.mark.parametrize("scenario", ["undefined", "write_word", "breakpoint"])
def test_cortex_m0_has_no_cause_but_a_trace(scenario):
    outcome = play(M0, FAULTS, scenario)
    assert outcome.report.headline == "HardFault"
    assert outcome.trace == ([scenario, *MAIN], "complete")


@pytest.mark.parametrize("target", MAINLINE)
def test_a_bad_exception_return_invents_no_frame(target):
    outcome = play(target, FAULTS, "bad_exception_return", 1)
    assert "bad exception return" in outcome.report.headline
    assert outcome.trace == ([], "stopped: registers lost in stacking")


@pytest.mark.parametrize(
    "target,scenario,words",
    [
        *itertools.product(
            MAINLINE, ["task_hits_guard", "main_hits_guard"], ["protection fault while stacking"]
        ),
        *itertools.product(MAINLINE, ["task_leaves_memory"], ["bus error while stacking"]),
        *itertools.product([M33], ["task_hits_limit", "main_hits_limit"], ["sp passed its limit"]),
    ],
)
def test_an_overflow_that_defeats_stacking_is_reported_from_the_emergency_stack(
    target, scenario, words
):
    outcome = play(target, FAULTS, scenario)
    assert f"stack overflow: {words}" in outcome.report.headline
    assert (outcome.status, outcome.trace) == (1, ([], "stopped: registers lost in stacking"))


def test_cortex_m0_reports_a_stack_outside_ram():
    outcome = play(M0, FAULTS, "task_leaves_memory")
    assert outcome.report.headline == "HardFault: stack overflow, or sp outside UNSPOOL_RAM"
    assert outcome.report.frames == []


def test_a_frame_that_would_pass_the_stack_limit_is_traced():
    outcome = play(M33, FAULTS, "frame_passes_limit")
    assert outcome.report.headline == "HardFault: stack overflow: sp passed its limit"
    assert outcome.trace == (["one_large_frame", "large_frame_task"], "complete")


# ---- Secure and non-secure state: two images, as firmware is really built ----

OWN_FAULTS = 1


def pair(secure, variant, nonsecure, table="native", nonsecure_flags=()):
    """The outcome for the secure image, and for the non-secure one."""
    chosen = f"-Wl,--defsym=scenario={nonsecure},-u,{nonsecure},--defsym=variant=0"
    other = build(
        M33,
        *(HERE / "cortex_m_nonsecure.c", HERE.parent / "scenario_main.c"),
        libc="none",
        table=table,
        flags=("-O2", *nonsecure_flags),
        link_flags=(chosen,),
        script=str(HERE / "cortex_m_nonsecure.ld"),
    )
    loader = ("-device", f"loader,file={other.elf}")
    options = {"qemu": loader, "table": table, "flags": ("-O2", "-mcmse"), "setup": False}
    outcome = play(M33, ["arm/cortex_m_secure.c"], secure, variant, **options)
    return outcome, Outcome(other, outcome.log, outcome.status)


@pytest.mark.parametrize("table", TABLES)
def test_non_secure_firmware_traces_to_its_own_reset(table):
    _, outcome = pair("boot", OWN_FAULTS, "plain_trace", table)
    assert outcome.agreed_trace() == (["plain_trace", *MAIN], "complete")


def test_non_secure_firmware_traces_its_own_nested_fault():
    _, outcome = pair("boot", OWN_FAULTS, "nested_fault")
    assert outcome.report.headline == "HardFault: undefined instruction"
    assert outcome.trace == (["SVC_Handler", "task"], "complete")


@pytest.mark.parametrize(
    "scenario,function", [("read_secure",) * 2, ("read_secure_in_task", "read_secure")]
)
def test_secure_firmware_finds_a_fault_on_either_non_secure_stack(scenario, function):
    _, outcome = pair("boot", 0, scenario)
    report = outcome.report
    assert report.headline.startswith("SecureFault: non-secure access to secure memory")
    assert outcome.trace == ([function], f"stopped: no known code at {report.frames[0].pc:#010x}")


def test_a_call_that_misses_the_secure_gateway_is_named():
    outcome, _ = pair("boot", 0, "call_secure")
    assert outcome.report.headline == "SecureFault: bad entry to secure code"
    assert [frame.pc for frame in outcome.report.frames] == [0x10000100]


@pytest.mark.parametrize("table", TABLES)
def test_a_non_secure_handler_stops_at_secure_code(table):
    _, outcome = pair("preempt", 0, "plain_trace", table, ["-DTRACE_PEND_SV"])
    assert outcome.agreed_trace() == (["PendSV_Handler"], "stopped: secure state")


@pytest.mark.parametrize("floats", [0, 1, 3], ids=["no floats", "floats", "secure floats"])
@pytest.mark.parametrize("table,on_process_stack", [("native", 0), ("packed", 4)])
def test_a_secure_handler_crosses_a_frame_with_the_callee_registers(
    floats, table, on_process_stack
):
    outcome, _ = pair("preempt", floats | on_process_stack, "plain_trace", table)
    assert outcome.log.startswith("non-secure interrupt\n")
    below = [] if on_process_stack else ["preempt", *MAIN]
    assert outcome.agreed_trace() == (["secure_handler", "preempted", *below], "complete")


# ---- Firmware that has its own ways ----


@pytest.mark.parametrize("target", ALL)
@pytest.mark.parametrize("macro,above", [("JUMPS", []), ("PANICS", ["HardFault_Handler"])])
def test_the_firmwares_own_hard_fault_handler(target, macro, above):
    outcome = play(target, ["arm/cortex_m_own_handler.c"], "crash", macros=[macro])
    assert outcome.log.startswith("motors off\n")
    assert outcome.trace == ([*above, "crash", *MAIN], "complete")


def foreign(target, table, handler, *sources, script, flags=(), **options):
    flash, ram = (0x10000000, 0x38000000) if target == M33 else (0, 0x20000000)
    symbols = {"__flash": flash, "__ram": ram, "__ram_size": 0x20000, "board_unmapped": 0x70000000}
    symbols |= {"board_start": 0, "board_ram_start": ram, "board_ram_end": ram + 0x20000}
    # As picolibc's manual has it: a script that gives the addresses, then includes the real one.
    lines = [f"{name} = {value:#x};" for name, value in symbols.items()] + [f'INCLUDE "{script}"']
    wrapper = scratch_path(lines, suffix=".ld")
    wrapper.write_text("\n".join(lines))
    firmware = build(
        target,
        *(*sources, HERE / "foreign_start.c", "port/boards/cortex_m/board.c"),
        table=table,
        board=False,
        setup=False,
        flags=("-O2", f"-DFAULT_HANDLER={handler}", *flags),
        script=str(wrapper),
        **options,
    )
    report = only_report(firmware.run()[0])
    return report.functions(firmware), report.end


def with_vendors_start(target, table, *flags):
    options = {"libc": "newlib", "script": str(HERE / "vendor.ld"), "flags": flags}
    options["link_flags"] = ("--specs=nano.specs", "--specs=nosys.specs", "-l:crti.o", "-l:crtn.o")
    return foreign(target, table, "HardFault_Handler", HERE / "vendor_startup.S", **options)


@pytest.mark.parametrize("target,table", itertools.product(ALL, TABLES))
def test_a_vendors_script_and_start_up_code_need_no_edit(target, table):
    trace = with_vendors_start(target, table)
    assert trace == (["read_sensor", "main", "Reset_Handler"], "complete")


@pytest.mark.parametrize("table", TABLES)
def test_lto_keeps_the_port_when_only_assembly_names_the_library(table):
    trace = with_vendors_start(M3, table, "-flto")
    assert trace == (["read_sensor", "main", "Reset_Handler"], "complete")


def test_a_walk_does_not_read_the_vectors_through_a_guard_against_null_pointers():
    frames, end = with_vendors_start(M3, "native", "-DGUARD_NULL")
    assert frames == ["main", "Reset_Handler"]
    assert end.startswith("stopped: no unwind information")


@pytest.mark.parametrize("flag", ["-fshort-enums", "-fno-short-enums"])
def test_a_stop_reason_has_the_librarys_size_whatever_the_compilers_habit(flag):
    check = '#include <unspool.h>\n_Static_assert(sizeof(enum unspool_stop) == 1, "");'
    clang = ("clang", "--target=thumbv7m-none-eabi", "-ffreestanding", f"-I{ROOT}/include")
    run(*clang, flag, "-fsyntax-only", "-xc", "-", input=check)


def with_picolibcs_start(target, table, script):
    options = {"libc": "picolibc", "script": script, "link_flags": ("-l:crt0.o",)}
    return foreign(target, table, "arm_hardfault_isr", **options)


@pytest.mark.parametrize("target", ALL)
@pytest.mark.parametrize(
    "table,script,end",
    [
        ("packed", "picolibc.ld", "complete"),
        ("native", "picolibcpp.ld", "stopped: no unwind information"),  # crt0 has no .ARM.exidx
    ],
)
def test_picolibcs_own_scripts_and_crt0(target, table, script, end):
    frames, ending = with_picolibcs_start(target, table, script)
    assert frames == ["read_sensor", "main", "_start"]
    assert ending.startswith(end)


def test_a_script_that_discards_the_tables_is_named():
    frames, end = with_picolibcs_start(M3, "native", "picolibc.ld")
    assert frames == ["read_sensor"]
    assert end == "stopped: no unwind table: compile with one, and KEEP it in the link"


def test_firmware_may_have_a_backtrace_of_its_own():
    source = scratch_path("own backtrace", suffix=".c")
    source.write_text(
        "#include <unspool.h>\n"
        "int backtrace(void) { uintptr_t pc; return unspool_backtrace(&pc, 1, 0) + 6; }\n"
        "int main(void) { return backtrace(); }\n"
    )
    assert build(M3, source, libc="none").run() == ("", 7)
