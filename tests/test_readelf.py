"""The CFI decoder against `readelf -wF`, on every row of the toolchains' own libraries."""

import bisect
import re
from collections import defaultdict

import pytest
from elftools.elf.elffile import ELFFile

from support.firmware import run, scratch_path
from support.host import build_for_host
from support.matrix import QEMU_TARGETS

X86_NAMES = "rax rdx rcx rbx rsi rdi rbp rsp".split()
NAMES = {name: number for number, name in enumerate(X86_NAMES)} | {"rip": 16, "sp": 31}
LIBRARIES = ["libc.a", "libm.a", "libgcc.a", "libstdc++.a"]
SHARED = ["libc.so.6", "libgcc_s.so.1", "libstdc++.so.6"]


def libraries(target, libc):
    """Linked files that hold all of each library."""
    gcc = [target.tool("gcc"), *target.flags]
    if target.model.native_format != "exidx":
        paths = [run(target.tool("gcc"), f"-print-file-name={name}").stdout for name in SHARED]
        return [path.strip() for path in paths]
    linked = scratch_path(target.name, libc, suffix=".elf")
    archives = [f"-l:{name}" for name in LIBRARIES]
    script = scratch_path("all", suffix=".ld")
    script.write_text("SECTIONS { .text 0x1000 : { *(.text*) } }")
    loose = "-Wl,--unresolved-symbols=ignore-all,-z,muldefs,--no-gc-sections,--noinhibit-exec"
    flags = [
        *target.libc(libc).flags,
        "-nostdlib",
        "-Wl,--defsym=__dso_handle=0",
        f"-T{script}",
        loose,
    ]
    run(*gcc, *flags, "-Wl,--whole-archive", *archives, "-o", linked)
    return [linked]


def number(name, return_column):
    if name == "ra":
        return return_column
    if name in NAMES:
        return NAMES[name]
    return int(name[1:]) if re.fullmatch(r"[rx]\d+", name) else None


def readelf_rows(target, path, section):
    """Each row as (record, location, cfa, {register: place}), in the notation of cfi_rows.c."""
    listing = run(target.tool("readelf"), "-wNF", path).stdout
    listing = listing.split(f"Contents of the {section} section")[1].split("Contents of the")[0]
    return_columns = {}
    for block in listing.split("\n\n"):
        head, *lines = block.strip().splitlines() or [""]
        if match := re.match(r"(\w+) .* CIE .* ra=(\d+)", head):
            return_columns[int(match[1], 16)] = int(match[2])
        match = re.match(r"(\w+) .* FDE cie=(\w+) pc=(\w+)\.\.(\w+)", head)
        if not match or not lines:
            continue
        record, cie, _, end = (int(each, 16) for each in match.groups())
        registers = [number(name, return_columns[cie]) for name in lines[0].split()[2:]]
        rows = {}
        for line in lines[1:]:
            location, cfa, *places = re.sub(r"(r\d+)( \(\w+\))?(?= |$)", r"\1+0", line).split()
            base, offset = re.fullmatch(r"(\w+)(.*)", cfa).groups()
            cfa = "vexp" if base == "exp" else f"r{number(base, None)}{offset}"
            rows[int(location, 16)] = cfa, dict(zip(registers, places, strict=True))
        yield from ((record, at, *row) for at, row in rows.items() if at < end)


def own_rows(target, path, section):
    raw = scratch_path(path, section)
    with open(path, "rb") as file:
        found = ELFFile(file).get_section_by_name(section)
        raw.write_bytes(found.data())
    where = [found["sh_addr"]] if section == ".eh_frame" else [0x1000, "debug"]
    program = build_for_host(target.model, "tests/host/cfi_rows.c")
    columns, *lines = run(program, raw, *where).stdout.splitlines()
    rows = defaultdict(list)
    for record, location, cfa, *places in map(str.split, lines):
        places = {int(key): place for key, place in (each.split("=") for each in places)}
        rows[int(record, 16)].append((int(location, 16), cfa, places))
    return {int(column) for column in columns.split()}, rows


@pytest.mark.parametrize(
    "name,libc",
    [
        *[(name, libc) for name in ("cortex-m0", "cortex-m4f") for libc in ("newlib", "picolibc")],
        *[(name, None) for name in ("mips32el", "mips32eb", "mips64el", "aarch64", "x86_64")],
    ],
)
def test_every_row_agrees(name, libc):
    target = QEMU_TARGETS[name]
    section = ".debug_frame" if libc else ".eh_frame"
    compared = 0
    for path in libraries(target, libc):
        tracked, rows = own_rows(target, path, section)
        for record, location, cfa, places in readelf_rows(target, path, section):
            own = rows[record]
            _, own_cfa, own_places = own[bisect.bisect(own, location, key=lambda row: row[0]) - 1]
            where = f"{path}, record {record:#x}, at {location:#x}"
            assert own_cfa == cfa, where
            for register in tracked & set(places):
                expected = "u" if places[register] == "s" else places[register]
                assert own_places.get(register, "u") == expected, where
            compared += 1
    assert compared > 5_000
