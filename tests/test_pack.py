"""`unspool pack`, as a command and as an SCons builder."""

import os
import re
import shutil
import sys

import pytest
from elftools.elf.elffile import ELFFile

import boards
from bench.image import generate
from layout import BUILD, ROOT
from support.firmware import TOOL, Firmware, build, run
from support.matrix import QEMU_TARGETS
from support.report import only_report
from support.scenario import MAIN, play
from targets import TARGETS

CHOSEN = ("-Wl,--defsym=scenario=in_qsort,-u,in_qsort,--defsym=variant=0",)
SOURCES = ("tests/firmware/libc_calls.c", "tests/firmware/scenario_main.c")


def unpacked(tmp_path, *flags, table="packed"):
    options = {"table": table, "pack": None, "link_flags": CHOSEN, "flags": ("-O2", *flags)}
    return shutil.copy(build("cortex-m3", *SOURCES, **options).elf, tmp_path / "firmware.elf")


def refusal(elf):
    """The one line with which pack refuses a file, which it must leave alone."""
    before = elf.read_bytes() if elf.is_file() else None
    done = run(TOOL, "pack", elf, check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    assert before is None or elf.read_bytes() == before
    return done.stderr


def test_only_the_room_changes_and_always_to_the_same_bytes(tmp_path):
    elf = unpacked(tmp_path)
    before = elf.read_bytes()
    with open(elf, "rb") as file:
        parsed = ELFFile(file)
        (room,) = parsed.get_section_by_name(".symtab").get_symbol_by_name("unspool_table")
        (start,) = parsed.address_offsets(room["st_value"])
    costs = run(TOOL, "pack", "--lines", elf).stdout
    with_lines = elf.read_bytes()
    used = int(re.search(r"^total +(\d+)", costs, re.M)[1])
    assert re.findall(r"^(\w+) +\d+ bytes", costs, re.M) == ["unwind", "names", "lines", "total"]
    assert with_lines != before
    assert (with_lines[:start], with_lines[start + used :]) == (
        before[:start],
        before[start + used :],
    )

    run(TOOL, "pack", elf)
    assert elf.read_bytes() != with_lines
    run(TOOL, "pack", "--lines", elf)
    assert elf.read_bytes() == with_lines


def test_the_file_is_replaced_whole_through_links_and_keeps_its_mode(tmp_path):
    elf = unpacked(tmp_path)
    before = elf.read_bytes()
    elf.chmod(0o750)
    (tmp_path / "link").symlink_to(elf)
    with open(elf, "rb") as reader:
        run(TOOL, "pack", tmp_path / "link")
        assert reader.read() == before
    assert elf.read_bytes() != before and elf.stat().st_mode & 0o777 == 0o750
    assert sorted(os.listdir(tmp_path)) == ["firmware.elf", "link"]


def test_too_little_room_gives_the_exact_size(tmp_path):
    needed = int(re.search(r"needs (\d+)", refusal(unpacked(tmp_path, "-DTEST_TABLE_BYTES=64")))[1])
    assert f"UNSPOOL_TABLE({needed})" in refusal(
        unpacked(tmp_path, f"-DTEST_TABLE_BYTES={needed - 4}")
    )
    elf = unpacked(tmp_path, f"-DTEST_TABLE_BYTES={needed}")
    assert run(TOOL, "pack", "--size", elf).stdout == f"{needed}\n"
    run(TOOL, "pack", elf)
    assert only_report(Firmware(TARGETS["cortex-m3"], elf).output()).end == "complete"


def test_bad_input_is_refused_with_the_cause_and_the_remedy(tmp_path):
    assert "add UNSPOOL_TABLE" in refusal(unpacked(tmp_path, table="native"))
    elf = unpacked(tmp_path)
    whole = elf.read_bytes()
    run("arm-none-eabi-strip", "-g", elf)
    assert "compile with -g" in refusal(elf)
    run(TOOL, "pack", "--from-code", elf)
    assert only_report(Firmware(TARGETS["cortex-m3"], elf).output()).end == "complete"
    run("arm-none-eabi-strip", elf)
    assert "before stripping" in refusal(elf)
    for contents, words in [
        (b"", "not an ELF"),
        (b":020000040800F2\n", "not an ELF"),
        (whole[:30], "truncated"),
        (whole[: len(whole) // 2], "truncated"),
        (whole[:-1], "truncated"),
        (whole[:18] + b"\xf3\0" + whole[20:], "another architecture"),
        (whole[:16] + b"\1\0" + whole[18:], "not linked"),
    ]:
        elf.write_bytes(contents)
        assert words in refusal(elf)
    assert "not a regular file" in refusal(tmp_path)
    assert "?[2J: No such file" in refusal(tmp_path / "\x1b[2J")


def test_the_command_line():
    assert re.fullmatch(r"unspool \d+\.\d+\.\d+\n", run(TOOL, "--version").stdout)
    assert "pack" in run(TOOL, "--help").stdout
    assert "--lines" in run(TOOL, "pack", "--help").stdout
    for arguments in [(), ("unpack",), ("pack",), ("pack", "--all", "x"), ("pack", "a", "b")]:
        done = run(TOOL, *arguments, check=False)
        assert (done.returncode, done.stdout) == (2, "") and "--help" in done.stderr


@pytest.mark.parametrize("target", ["cortex-m3", "mips32el"])
@pytest.mark.parametrize(
    "compiler,flags",
    [
        ("gcc", "-O0 -gdwarf-2"),
        ("gcc", "-O1 -gdwarf-3"),
        ("gcc", "-O3 -gdwarf-4 -gz"),
        ("gcc", "-Os -gdwarf-5 -gz=zlib-gnu"),
        ("gcc", "-O2 -flto"),
        ("clang", "-O0 -gdwarf-4"),
        ("clang", "-O3 -gdwarf-5"),
    ],
)
def test_any_compiler_and_debug_format(target, compiler, flags):
    options = {"table": "packed", "compiler": compiler, "flags": tuple(flags.split())}
    outcome = play(target, ["libc_calls.c"], "in_qsort", libc="newlib", **options)
    frames, end = outcome.agreed_trace()
    assert (frames[:3], end) == (["compare", "qsort", "in_qsort"], "complete")
    assert "flto" in flags or frames[3:] == MAIN


@pytest.mark.parametrize("exidx", [("-funwind-tables",), ()], ids=["exidx", "nothing"])
def test_code_without_debug_information_is_described_all_the_same(exidx):
    flags = ("-O2", "-g0", *exidx)
    outcome = play(
        "cortex-m3", ["libc_calls.c"], "in_printf", libc="newlib", table="packed", flags=flags
    )
    assert (outcome.trace[0][-3:], outcome.trace[1]) == (["in_printf", *MAIN], "complete")


def test_an_image_with_more_rules_than_a_region_holds():
    image = generate(seed=5, functions=400, chains=4, each="char pad[8 * __LINE__]; USE(pad);")
    sources = ("tests/bench/backtrace.c", "tests/bench/chain.c", image)
    log = build("cortex-m3", *sources, libc="none", table="packed", flags=("-O1",)).output()
    assert log.count("repeat") == 4 * 3


def test_the_scons_builder_sizes_the_room(tmp_path):
    target = TARGETS["cortex-m3"]
    libc = target.libc()
    names = ["examples/demo/sensor.c", *boards.board_sources(target, libc)]
    sources = [os.path.basename(shutil.copy(ROOT / name, tmp_path)) for name in names[:1]]
    (tmp_path / "SConstruct").write_text(
        f"""
import os
env = Environment(ENV=os.environ, CC="arm-none-eabi-gcc", UNSPOOL="{TOOL}")
env.Tool("unspool", toolpath=["{ROOT}/site_scons/site_tools"])
env.Append(CCFLAGS={boards.compile_flags(target, libc)})
env.Append(LINKFLAGS={boards.link_flags(target, libc)})
env["ASPPFLAGS"] = "$CCFLAGS"
board = [env.Object(f"{{n}}.o", "{ROOT}/" + name) for n, name in enumerate({names[1:]})]
env.PackedProgram("app.elf", {sources} + board, names=True, LIBS=["unspool"])
"""
    )
    costs = run(sys.executable, "-m", "SCons", "-Q", cwd=tmp_path).stdout
    used, room = map(int, re.search(r"total +(\d+) bytes +of (\d+)", costs).groups())
    assert used <= room < used * 1.02 + 80
    report = only_report(Firmware(target, tmp_path / "app.elf").run()[0])
    assert [frame.text.split("+")[0] for frame in report.frames[-2:]] == ["qsort", "sensor_task"]


@pytest.mark.parametrize("name", QEMU_TARGETS)
def test_the_demo_shows_names_and_lines_through_libc(name):
    log, _ = Firmware(TARGETS[name], BUILD / name / "demo" / "sensor.elf").run()
    assert re.search(r"#\d+ 0x\w+ _?qsort\w*\+0x\w+ at qsort.c:\d+", log), log
    assert only_report(log).end == "complete"
