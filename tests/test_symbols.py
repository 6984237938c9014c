"""Names and lines at every address: `decode` against addr2line, and the device against `decode`.

addr2line is itself misled by the records that --gc-sections leaves at 0, so where code begins
there, it is asked about the same objects linked elsewhere. GNU's misses inlined calls in clang's
DWARF 5, and all lines in .zdebug sections, so where it disagrees, LLVM's decides.
"""

import functools
import re
import shutil
from collections import defaultdict
from pathlib import PurePath

import pytest
from elftools.elf.elffile import ELFFile

from layout import ROOT
from support.firmware import TOOL, build, run, scratch_path
from support.logs import MASK, image_of, json_reports, report_of
from support.matrix import QEMU_TARGETS

SAMPLE = ("tests/firmware/symbols_dump.c", "tests/firmware/symbols_sample.c")
LIBRARY = "tests/firmware/symbols_library.cpp"
ELSEWHERE = 0x10000000
STRETCH = 64


def step_of(firmware):
    return 1 if firmware.target.name == "x86_64" else 2


def code_addresses(firmware):
    with open(firmware.elf, "rb") as file:
        code = [each.header for each in ELFFile(file).iter_sections() if each["sh_flags"] & 4]
    step = step_of(firmware)
    return [at for each in code for at in range(each.sh_addr, each.sh_addr + each.sh_size, step)]


def decoded(firmware, addresses):
    """For each address: its offset, and (function, file, line) from the innermost level out."""
    log = report_of(firmware, image_of(firmware), addresses)
    reports = json_reports(firmware.elf, log, "--no-source")
    assert not any(report["problems"] for report in reports)
    return {
        int(frame["pc"], 16): (
            frame["offset"],
            [
                (level["function"], level["file"] and PurePath(level["file"]).name, level["line"])
                for level in [*reversed(frame["inlined"]), frame]
            ],
        )
        for report in reports
        for frame in report["frames"]
    }


def plain(name):
    return re.sub(r" \[clone .*|(?<=\w)\.(?!\.).*", "", name)


def by_addr2line(program, firmware, addresses):
    command = [program, "-afiC", "-e", firmware.elf]
    text = run(*command, input="".join(f"{address:#x}\n" for address in addresses)).stdout
    return [
        [
            (plain(name), PurePath(path).name, int(line) if line != "?" else 0)
            for name, path, line in re.findall(r"(.*)\n(.*):(\d+|\?).*\n", answer)
        ]
        for answer in re.split(r"^0x\w+\n", text, flags=re.M)[1:]
    ]


def symbol_table(firmware):
    """The names at each address, and the addresses that lie in a function of known size."""
    names = defaultdict(set)
    listing = run(firmware.target.tool("nm"), "-C", firmware.elf).stdout
    mask = (1 << 8 * firmware.target.model.word_size) - 1
    for address, name in re.findall(r"^(\w+) \w (.*)$", listing, re.M):
        names[int(address, 16) & mask].add(plain(name))
    listing = run(firmware.target.tool("readelf"), "-sW", firmware.elf).stdout
    starts, end = {}, 0
    functions = re.findall(r": (\w+) +(\w+) FUNC", listing)
    for start, size in sorted((int(a, 16) & -step_of(firmware), int(b, 0)) for a, b in functions):
        # Assembly has entry points inside other functions, whose names are as good.
        if start in starts:
            names[start] |= names[starts[start]]
            names[starts[start]] |= names[start]
        if size > 0:
            end = max(end, start + size)
            starts |= dict.fromkeys(range(start, end), start)
    return names, starts


@functools.cache
def is_short_for(ours, whole):
    """Names of more than 1000 bytes lose their templates' arguments."""
    pattern = ".*".join(map(re.escape, ours.split("...")))
    return ours == whole or (len(whole) > 1000 and re.fullmatch(pattern, whole))


def agrees(ours, theirs, aliases):
    """addr2line puts the symbol in place of a C++ name that DWARF has only unmangled, and the
    reverse; and it takes a file's name from the symbol table where there are no lines."""
    *inlined, (function, file, _) = ours
    if not any(is_short_for(function, name) for name in aliases) or len(ours) != len(theirs):
        return False
    if file is None:
        return theirs[0][2] == 0
    same_places = all(a[1:] == b[1:] or a[2] == b[2] == 0 for a, b in zip(ours, theirs))
    same_calls = all(is_short_for(a[0], b[0]) or b[0] in aliases for a, b in zip(inlined, theirs))
    return same_places and same_calls and any(theirs[-1][0] in name for name in aliases)


def check_against_addr2line(firmware, answers, oracle=None, move=lambda address: address):
    names, starts = symbol_table(firmware)
    addresses = [address for address in answers if address in starts]
    assert all(answers[address][0] == address - starts[address] for address in addresses)
    disputed = dict.fromkeys(addresses)
    for program in (firmware.target.tool("addr2line"), "llvm-addr2line"):
        # An instruction's second byte, since MIPS16's rows have the mode bit.
        asked = [move(address) + step_of(firmware) - 1 for address in disputed]
        expected = by_addr2line(program, oracle or firmware, asked)
        disputed = {
            address: (hex(address), answers[address][1], theirs)
            for address, theirs in zip(disputed, expected, strict=True)
            if not agrees(answers[address][1], theirs, names[starts[address]])
        }
    assert not disputed, f"{len(disputed)} of {len(addresses)}: {list(disputed.values())[:1]}"
    assert sum(len(answers[address][1]) > 2 for address in addresses) > 10
    return len(addresses)


def mix(digest, *values):
    for value in values:
        digest = (digest * 1000003 + value) & MASK
    return digest


@functools.cache
def digest_of_text(text):
    return mix(0, *(text or "").encode())


def check_device(firmware, answers):
    digests = re.findall(r"^digest 0x(\w+) 0x(\w+)$", firmware.output(), re.M)
    digests = {int(start, 16): int(digest, 16) for start, digest in digests}
    covered = set()
    for start, digest in digests.items():
        stretch = range(start, start + STRETCH, step_of(firmware))
        covered.update(stretch)
        expected = 0
        for address in stretch:
            offset, levels = answers.get(address, (0, []))
            for function, file, line in levels:
                if function or file:
                    values = digest_of_text(function), digest_of_text(file), line or 0
                    expected = mix(expected, offset if address != offset and offset else 0, *values)
        assert digest == expected, hex(start)
    assert covered >= set(answers)


def script_with(target, **origins):
    text = (ROOT / target.board.script).read_text()
    for region, origin in origins.items():
        text = re.sub(rf"({region} .*ORIGIN = )\w+", rf"\g<1>{origin:#x}", text)
    path = scratch_path(text, suffix=".ld")
    path.write_text(text)
    return path


def check_everything(target, *sources, **options):
    options |= {"table": "packed", "pack": ("--lines",)}
    firmware = build(target, *sources, **options)
    addresses = code_addresses(firmware)
    answers = decoded(firmware, addresses)
    check_device(firmware, answers)
    if min(addresses) > 0:
        return check_against_addr2line(firmware, answers)
    oracle = build(target, *sources, script=script_with(firmware.target, CODE=ELSEWHERE), **options)
    return check_against_addr2line(
        firmware, answers, oracle, lambda address: address + ELSEWHERE * (address < ELSEWHERE)
    )


@functools.cache
def lld():
    """GCC looks for a cross linker only among its own programs, and lld needs no LTO plugin."""
    folder = scratch_path("lld")
    folder.mkdir()
    (folder / "ld.lld").symlink_to(shutil.which("ld.lld"))
    return (f"-B{folder}", "-fuse-ld=lld", "-fno-lto")


def test_an_image_with_libc_and_libstdcxx():
    assert check_everything("cortex-m3", *SAMPLE, LIBRARY, libc="newlib") > 20_000


@pytest.mark.parametrize("target", ["cortex-m0", "cortex-a15", "aarch64", "mips64el", "x86_64"])
def test_every_kind_of_target(target):
    check_everything(target, *SAMPLE, libc="none")


def test_big_endian_with_mips16():
    flags = ("-O2", "-mips16", "-minterlink-mips16")
    check_everything("mips32eb", *SAMPLE, libc="none", flags=flags)


@pytest.mark.parametrize(
    "compiler,linker,flags",
    [
        ("gcc", "ld", "-O0 -gdwarf-2"),
        ("gcc", "ld", "-O1 -gdwarf-3 -gstrict-dwarf"),
        ("gcc", "ld", "-O3 -gdwarf-4 -gz=zlib"),
        ("gcc", "ld", "-Os -gdwarf-5 -gz=zlib-gnu"),
        ("gcc", "ld", "-O2 -flto"),
        ("gcc", "ld", "-O2 -fno-function-sections -gdwarf64"),
        ("gcc", "lld", "-O2 -gsplit-dwarf"),
        ("clang", "ld", "-O0 -gdwarf-2"),
        ("clang", "ld", "-O2 -gdwarf-5"),
        ("clang", "lld", "-Os -gdwarf-4 -gz=zlib"),
        ("clang", "lld", "-O3 -flto -ffat-lto-objects -Wno-ignored-optimization-argument"),
    ],
)
def test_every_toolchain(compiler, linker, flags):
    options = {"compiler": compiler, "flags": tuple(flags.split())}
    options["link_flags"] = lld() if linker == "lld" else ()
    check_everything("cortex-m3", *SAMPLE, libc="none", **options)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_live_function_at_address_0_among_dropped_ones(compiler):
    target = QEMU_TARGETS["cortex-m3"]
    options = {"libc": "none", "compiler": compiler, "table": "packed", "pack": ("--lines",)}
    firmware = build(target, *SAMPLE, script=script_with(target, CODE=ELSEWHERE, RAM=0), **options)
    oracle = build(target, *SAMPLE, script=script_with(target, CODE=ELSEWHERE), **options)
    answers = decoded(firmware, code_addresses(firmware))
    ram = oracle.symbols["runs_from_ram"][0]
    assert answers[0][1][0][:2] == ("runs_from_ram", "symbols_sample.c")
    check_against_addr2line(firmware, answers, oracle, lambda at: at + ram * (at < ELSEWHERE))


def test_a_function_goes_by_its_own_name_and_not_a_weak_alias():
    firmware = build("cortex-m3", *SAMPLE, libc="none", table="packed", pack=("--lines",))
    address = firmware.symbols["a_weak_handler"][0]
    assert decoded(firmware, [address])[address][1][0][0] == "default_handler"


def test_packing_gives_the_same_bytes_whatever_the_table_held(tmp_path):
    firmware = build("cortex-m3", *SAMPLE, libc="none", table="packed", pack=("--lines",))
    copy = shutil.copy(firmware.elf, tmp_path)
    assert "lines" not in run(TOOL, "pack", "--names", copy).stdout
    assert open(copy, "rb").read() != firmware.elf.read_bytes()
    costs = run(TOOL, "pack", "--lines", copy).stdout
    assert open(copy, "rb").read() == firmware.elf.read_bytes()
    assert re.search(r"^names +\d+ bytes .*^lines +\d+ bytes", costs, re.M | re.S)


def test_lines_need_debug_information():
    options = {"table": "packed", "pack": None, "link_flags": ("-Wl,--strip-debug",)}
    stripped = build("cortex-m3", *SAMPLE, libc="none", flags=("-funwind-tables",), **options).elf
    before = stripped.read_bytes()
    done = run(TOOL, "pack", "--lines", stripped, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "no debug information" in done.stderr and "-g" in done.stderr
    assert stripped.read_bytes() == before
    run(TOOL, "pack", "--names", stripped)
