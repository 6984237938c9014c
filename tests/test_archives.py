"""What the archives ask of the firmware, and what they bring into it."""

import re

import pytest

from layout import BUILD, ROOT
from support.firmware import build, run, scratch_path
from support.matrix import QEMU_TARGETS
from support.scenario import play

ALLOWED = re.compile(
    r"unspool_port_\w+"
    r"|unspool_ram|unspool_table(_room)?"  # UNSPOOL_RAM and UNSPOOL_TABLE
    r"|__exidx_(start|end)|__GNU_EH_FRAME_HDR|__eh_frame_hdr_start|_GLOBAL_OFFSET_TABLE_"
    r"|__aeabi_(u?idiv(mod)?|l(mul|lsl|lsr|asr))|__gnu_thumb1_case_\w+|__clz[sd]i2"
)


def archive(name):
    return BUILD / name / "libunspool.a"


@pytest.mark.parametrize("name", QEMU_TARGETS)
def test_only_the_port_the_tables_and_compiler_helpers_are_undefined(name):
    listing = run(QEMU_TARGETS[name].tool("nm"), "-g", archive(name)).stdout
    rows = [line.split()[-2:] for line in listing.splitlines() if " " in line]
    defined = {symbol for kind, symbol in rows if kind not in "Uwv"}
    needed = {symbol for kind, symbol in rows if kind in "Uwv"} - defined
    # Weak, and only called once libgcc's unwinder has come in for a throw.
    needed -= {symbol for kind, symbol in rows if (kind, symbol) == ("w", "__gnu_unwind_execute")}
    assert "unspool_port_write" in needed
    assert [symbol for symbol in needed if not ALLOWED.fullmatch(symbol)] == []


@pytest.mark.parametrize("name", QEMU_TARGETS)
def test_nothing_runs_at_start_up_and_nothing_is_initialised_data(name):
    listing = run(QEMU_TARGETS[name].tool("readelf"), "-SW", archive(name)).stdout
    rows = re.findall(r"\] (\S+) +(\w+) +\w+ \w+ (\w+) \w\w +([A-Z]*) ", listing)
    filled = [(section, kind, flags) for section, kind, size, flags in rows if int(size, 16)]
    assert any(section.startswith(".text") for section, _, _ in filled)
    writable = {section for section, kind, flags in filled if "W" in flags and kind != "NOBITS"}
    # Constant pointers of position-independent code, which a static link resolves.
    writable = {section for section in writable if not section.startswith(".data.rel.ro")}
    assert writable - {".eh_frame"} == set()  # MIPS marks it so for the linker's sake
    assert not [
        section for section, _, _ in filled if re.match(r"\.(\w*init|ctors|tdata|tbss)", section)
    ]


@pytest.mark.parametrize("name", QEMU_TARGETS)
def test_all_of_it_links_without_a_dynamic_relocation(name):
    whole = ("-Wl,--whole-archive", "-lunspool", "-Wl,--no-whole-archive")
    source = scratch_path("main", suffix=".c")
    source.write_text("int main(void) { return 0; }\n")
    options = {"libraries": whole, "link_flags": ("-Wl,--no-gc-sections",), "table": "packed"}
    firmware = build(name, source, libc="none", pack=None, **options)
    assert "unspool_packed_trace" in firmware.symbols
    assert "no relocations" in run(firmware.target.tool("readelf"), "-r", firmware.elf).stdout


@pytest.mark.parametrize("name", QEMU_TARGETS)
def test_firmware_holds_only_the_readers_that_it_uses(name):
    def readers(table):
        symbols = play(name, ["far_code.c"], "through_rom", table=table).firmware.symbols
        assert not [symbol for symbol in symbols if re.match("_Unwind|__gnu_[Uu]nwind", symbol)]
        kinds = ("cfi", "ehabi", "packed")
        return {kind for kind in kinds for each in symbols if each.startswith(f"unspool_{kind}_")}

    assert readers("packed") == {"packed"}
    is_exidx = QEMU_TARGETS[name].model.native_format == "exidx"
    assert readers("native") == {"ehabi" if is_exidx else "cfi"}


def test_the_core_names_no_processor():
    names = "ARM|CORTEX|AARCH64|MIPS|X86|IA64|__arm|__thumb|__aarch64|__mips|__x86|__ia64"
    for path in (ROOT / "core").rglob("*.[chS]"):
        assert not re.search(rf"^\s*#\s*(el)?if.*({names})", path.read_text(), re.M), path
