"""unspool_find_symbol(), against the ELF's symbol table."""

import random
import re

import pytest
from elftools.elf.elffile import ELFFile

from layout import ROOT, SANITIZERS, WARNINGS
from support.firmware import TOOL, build, run, scratch_path
from support.matrix import QEMU_TARGETS

SAMPLE = "tests/firmware/symbols_sample.c"
TARGETS = [name for name in QEMU_TARGETS if name in ("cortex-m0", "mips32eb", "x86_64")]
# Every length, with neighbours that differ in one byte, at either end or in the middle.
NAMES = sorted(
    {
        "n" * at + letter + "n" * (length - at - 1)
        for length in [*range(1, 70), 254, 255, 256, 3000]
        for at in (0, length // 2, length - 1)
        for letter in "pq"
    }
)
ABSENT = ["", "twice", "sampl", "samples", "scale.constprop.0"]
ABSENT += [name.replace("p", "r") for name in NAMES if "p" in name]


def source(text):
    path = scratch_path(text, suffix=".c")
    path.write_text(text)
    return path


def finder(target, wanted, **options):
    kept = '__attribute__((used, section(".rodata.kept")))'
    names = "".join(f"{kept} const char {name} = 1;\n" for name in NAMES)
    listing = "".join(f'"{name}", ' for name in wanted)
    sources = [
        source(
            f"{names}{kept} static const char twice = 1;\n{kept} const char shadowed = 1;\n"
            f"const char *const wanted[] = {{{listing}0}};\n"
        ),
        source(f"{kept} static const char twice = 2, shadowed = 2; {kept} const char anchor = 3;"),
    ]
    options = {"table": "packed", "pack": ("--names",), "libc": "none", **options}
    keep = ("-Wl,-u,sample,-u,p,-u,anchor",)
    return build(
        target, "tests/firmware/symbols_find.c", SAMPLE, *sources, link_flags=keep, **options
    )


def answers(log):
    return [(word, int(at, 16)) for word, at in re.findall(r"^(found|missing) 0x(\w+)$", log, re.M)]


@pytest.mark.parametrize("target", TARGETS)
def test_finds_every_name_and_no_other(target):
    present = [*NAMES, "main", "deadbeefcafe", "température", "sensor_port", "a_weak_handler"]
    present += ["shadowed", "board_ram_start"]
    firmware = finder(target, present + ABSENT)
    with open(firmware.elf, "rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
        # Globals come last in a symbol table, and so win here too.
        values = {each.name: each["st_value"] for each in symbols}
    expected = [("found", values[name]) for name in present] + [("missing", 1)] * len(ABSENT)
    assert answers(firmware.output()) == expected


@pytest.mark.parametrize("options", [{"pack": ()}, {"pack": None}, {"table": "native"}])
def test_finds_nothing_without_names(options):
    log, status = finder("cortex-m3", ["main"], **options).run()
    assert (answers(log), status) == ([("missing", 1)], 2)


def test_only_firmware_that_asks_pays_for_the_table():
    asks = finder("cortex-m3", ["main"])
    assert "by name" in run(TOOL, "pack", "--names", asks.elf).stdout
    other = build(
        "cortex-m3", "tests/firmware/symbols_reports.c", SAMPLE, libc="none", table="packed"
    )
    assert "by name" not in run(TOOL, "pack", "--lines", other.elf).stdout


def test_the_size_that_pack_asks_for_is_enough_wherever_the_table_lies():
    sizes = set()
    for room in random.Random(1).sample(range(8, 4000, 8), 3):
        shift = f"-Wl,--section-start=.rodata={0x100000 + room:#x}"
        firmware = finder(
            "cortex-m3", [], pack=None, flags=("-O2",), libraries=(shift, "-lunspool")
        )
        sizes.add(run(TOOL, "pack", "--names", "--size", firmware.elf).stdout)
    assert len(sizes) == 1


@pytest.mark.parametrize("target", ["cortex-m3", "x86_64"])
def test_no_damage_leads_a_reader_out_of_the_table(target, tmp_path):
    firmware = finder(target, [], pack=("--lines",))
    start = firmware.symbols["unspool_table"][0]
    size = int(run(TOOL, "pack", "--lines", "--size", firmware.elf).stdout)
    with open(firmware.elf, "rb") as file:
        section = ELFFile(file).get_section_by_name(".rodata")
        (tmp_path / "table").write_bytes(section.data()[start - section["sh_addr"] :][:size])

    macros = [f"-D{name}={value}" for name, value in firmware.target.model.macros.items()]
    sources = [ROOT / "tests/host/symbols_damage.c", *ROOT.glob("core/symbols*.c")]
    run("gcc", "-O1", *WARNINGS, *SANITIZERS, *macros, *sources, "-o", tmp_path / "damage")
    code = firmware.symbols["main"][0], firmware.symbols["unspool_locate"][0]
    names = ["main", "p", "absent", *(name for name in NAMES if len(name) == 255)]
    counts = run(tmp_path / "damage", tmp_path / "table", min(code), max(code), *names).stdout
    located, found, tries = map(int, counts.split())
    assert tries / 4 < located < tries and tries / 4 < found < tries
