"""`unspool decode` on the logs that consoles, terminals and people make of a report."""

import json
import os
import pty
import random
import re
import resource
import select
import shutil
import subprocess
import time

import pytest

from layout import ROOT
from support.firmware import TOOL, build, run
from support.logs import decode, image_of, json_reports, report_of, sealed
from support.matrix import CONFIGURATIONS
from support.report import reports

SOURCES = ("tests/firmware/symbols_reports.c", "tests/firmware/symbols_sample.c")
CALLERS = ["température", "deadbeefcafe", "sample", "main"]
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


class Crash:
    def __init__(self, target="cortex-m3", table="native", **options):
        self.firmware = build(target, *SOURCES, libc="none", table=table, **options)
        self.elf = self.firmware.elf
        self.whole_log = self.firmware.run()[0]
        self.log = re.match(r"(?s).*?unspool: (complete|stopped[^\n]*)\n", self.whole_log)[0]
        self.lines = self.log.splitlines(keepends=True)

    def report(self, log=None, status=0):
        (report,) = json_reports(self.elf, log or self.log, status=status)
        return report

    def without(self, word):
        return "".join(line for line in self.lines if word not in line)


@pytest.fixture(scope="module")
def crash():
    return Crash()


@pytest.fixture(scope="module")
def packed():
    return Crash(table="packed", pack=("--lines",))


def functions(report):
    return [frame["function"] for frame in report["frames"]]


def messages(report):
    return [problem["message"] for problem in report["problems"]]


@pytest.mark.parametrize("target,table", CONFIGURATIONS)
def test_every_target_and_table_with_or_without_the_image_line(target, table):
    crash = Crash(target, table)
    report = crash.report()
    assert functions(report)[:4] == CALLERS
    assert report["problems"] == []
    headless = crash.report(crash.without("image"))
    assert headless["frames"] == report["frames"]
    assert messages(headless) == ["the image line is lost or damaged"]


def test_adds_inlined_calls_and_source(crash):
    lines = [
        re.sub(r" \[\w+\]$", "", line) for line in decode(crash.elf, crash.log).stdout.split("\n")
    ]
    assert re.fullmatch(r"  #0 0x\w{8} température\+0x\w+ at symbols_sample.c:\d+", lines[2])
    assert [re.sub(r"\d+", "N", line).strip() for line in lines[3:8]] == [
        "N | return read_channel(channel) + N; /* in température */",
        "inlined read_channel at symbols_inlines.h:N",
        "N | int low = read_register(channel); /* in read_channel */",
        "inlined read_register at symbols_inlines.h:N",
        "N | unspool_print_backtrace(); /* in read_register */",
    ]
    assert "tests/firmware/symbols_sample.c:" in decode(crash.elf, crash.log, "--paths").stdout


def test_finds_sources_that_have_moved(tmp_path):
    crash = Crash(flags=("-O2", f"-ffile-prefix-map={ROOT}=/built/elsewhere"))
    assert " | " not in decode(crash.elf, crash.log, cwd=tmp_path).stdout
    shutil.copy(ROOT / SOURCES[1], tmp_path)
    os.mkfifo(tmp_path / "symbols_inlines.h")
    shown = decode(crash.elf, crash.log, f"--source={tmp_path}", cwd=tmp_path).stdout
    assert "/* in sample */" in shown and "/* in read_channel */" not in shown


def each_line(form):
    return lambda log: "".join(form.format(line) + "\n" for line in log.splitlines()).encode()


NOISE = {
    "timestamps": each_line("[12:04:55.120 #3 0x20] {}"),
    "rtt": each_line("00> {}"),
    "zephyr": each_line("[00:00:01.337,000] <err> os: E:{}"),
    "colour": each_line("\x1b[0;31mE (1234) app: {}\x1b[0m"),
    "colour inside": lambda log: log.replace("0x", "\x1b[1m0x\x1b[m").encode(),
    "colour as text": each_line("^[[31m{}^[[0m"),
    "crlf": each_line("{}\r"),
    "crcrlf": each_line("{}\r\r"),
    "cr": lambda log: log.replace("\n", "\r").encode(),
    "telnet": lambda log: log.replace("\n", "\r\0\n").encode(),
    "quoted": each_line("> > {}  "),
    "code spans": each_line("`{}`<br>"),
    "escaped": lambda log: re.sub(r"([#\[\]_+])", r"\\\1", log).encode(),
    "spaces collapsed": lambda log: re.sub(r"(?m)^ ", "", re.sub(" +", " ", log)).encode(),
    "hard spaces": lambda log: log.replace(" ", "\u00a0").encode(),
    "latin-1": lambda log: log.encode("latin-1"),
    "utf-16": lambda log: log.encode("utf-16"),
    "mid-line": lambda log: b"reading sensor" + log.encode(),
    "after a long line": lambda log: b"[1234] x" * 5000 + log.encode(),
    "other tasks": each_line("{}\nnet: rx [1500] bytes\n#2 in the queue"),
    "lost newlines": lambda log: log.replace("]\n", "]").encode(),
    "no last newline": lambda log: log.rstrip().encode(),
}


@pytest.mark.parametrize("kind", NOISE)
def test_noise_changes_nothing(crash, packed, kind):
    for each in (crash, packed):
        log = NOISE[kind](each.log)
        assert each.report(log) == each.report()
        once = decode(each.elf, log).stdout
        assert each.report(once) == each.report()
        assert decode(each.elf, once).stdout == once


def test_other_text_passes_as_it_is(crash):
    text = "boot ✓\n\n\tx = [0abc]\n#0  0x08001234 in main () at a.c:3\nunspool: linked\n"
    shown = decode(crash.elf, text + crash.log + text).stdout
    assert shown == text + decode(crash.elf, crash.log).stdout + text
    objects = map(json.loads, decode(crash.elf, text, "--json").stdout.splitlines())
    assert [each["text"] for each in objects] == text.splitlines()


def test_a_message_stays_a_message(crash):
    panic = json_reports(crash.elf, crash.whole_log)[-1]
    assert panic["headline"] == 'panic: a "quoted" \\ [1234] #1 0x00000042 ?[2J\ufffd'
    assert (functions(panic)[0], panic["problems"]) == ("main", [])
    quoting = sealed("unspool: panic: " + crash.lines[3].strip()) + "".join(crash.lines[1:])
    assert crash.report(quoting)["frames"] == crash.report()["frames"]


def test_every_lost_or_changed_character_is_reported_and_the_rest_decodes(crash):
    clean = crash.report()["frames"]
    cases = [
        (number, line[:at] + other + line[at + 1 :])
        for number, line in enumerate(crash.lines)
        for at, character in enumerate(line)
        if not character.isspace()
        for other in ("", "7" if character != "7" else "c")
    ]
    logs = ["".join([*crash.lines[:n], line, *crash.lines[n + 1 :]]) for n, line in cases]
    # A clean report follows each, and must come to no harm.
    found = json_reports(crash.elf, "".join(log + crash.log for log in logs))
    assert len(found) == 2 * len(cases)
    for (number, line), damaged, following in zip(cases, found[::2], found[1::2]):
        assert damaged["problems"], line
        assert damaged["frames"] == [each for each in clean if each["number"] != number - 2], line
        assert (following["frames"], following["problems"]) == (clean, []), line


@pytest.mark.parametrize(
    "lost,message",
    [
        ("backtrace", "the report's first line is lost or damaged"),
        ("#0", "frame 0 is lost or damaged"),
        ("#4", "frame 4 is lost or damaged"),
        ("frames", "the count of frames is lost or damaged, and perhaps the last frames too"),
        ("complete", "the last line is lost or damaged; it said: complete"),
    ],
)
def test_lost_lines_are_named(crash, lost, message):
    assert messages(crash.report(crash.without(lost))) == [message]
    once = decode(crash.elf, crash.without(lost)).stdout
    assert message in once and decode(crash.elf, once).stdout == once


def test_a_report_that_a_reset_cuts_off(crash):
    cut, whole = json_reports(crash.elf, "".join(crash.lines[:4]) + "boot\n" + crash.log)
    assert (functions(cut), cut["stop"]) == (CALLERS[:2], None)
    assert messages(cut) == ["the rest of the report is lost or damaged"]
    assert whole == crash.report()


def identity(crash):
    return re.search(r"image v1 (.*) \[", crash.log)[1]


@pytest.mark.parametrize("table", ["native", "packed"])
def test_another_build_is_refused_with_both_identities(table):
    ours, other = Crash(table=table), Crash(table=table, flags=("-O1",))
    done = decode(ours.elf, other.log + ours.log)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert identity(ours) in done.stderr and identity(other) in done.stderr
    assert re.sub(r".*!!.*\n", "", done.stdout) == other.log + decode(ours.elf, ours.log).stdout

    headless = ours.report(other.without("image"), status=1)
    assert set(functions(headless)) == {None}
    assert identity(ours) in messages(headless)[1]


def patched(crash, path, old, new):
    contents = crash.elf.read_bytes()
    assert old in contents and len(old) == len(new)
    path.write_bytes(contents.replace(old, new))
    return path


def test_other_code_under_the_same_unwind_table_is_refused(crash, tmp_path):
    binary = tmp_path / "text.bin"
    run("arm-none-eabi-objcopy", "-Obinary", "-j.text", crash.elf, binary)
    pc = reports(crash.log)[0].frames[0].pc
    code = binary.read_bytes()[pc - 12 : pc]
    other = patched(crash, tmp_path / "other.elf", code, code[:-1] + b"\0")
    (report,) = json_reports(other, crash.log, status=1)
    assert set(functions(report)) == {None}


def test_code_that_changed_in_memory_is_no_wrong_elf(packed):
    log = re.sub(r"(  #1 .*) \[r\w+\]\n", lambda old: sealed(old[1], "r0000"), packed.log)
    report = packed.report(log)
    assert report["frames"] == packed.report()["frames"]
    assert [problem["kind"] for problem in report["problems"]] == ["changed-code"]


def test_a_mark_at_the_edge_of_the_code_is_no_mismatch(crash):
    start, size = crash.firmware.symbols["runs_from_ram"]
    assert size <= 16
    log = crash.lines[0] + sealed(f"  #0 0x{start:08x}", "i0000")
    report = crash.report(log)
    assert functions(report) == ["runs_from_ram"]
    assert "unchecked" in [problem["kind"] for problem in report["problems"]]


def test_the_elf_need_not_be_the_packed_copy(packed):
    unpacked = Crash(table="packed", pack=None)
    assert unpacked.report(packed.log) == packed.report()
    own = unpacked.report()
    assert (functions(own), own["reason"]) == (CALLERS[:1], "table not packed: run unspool pack")


def test_a_later_version_is_refused(crash):
    log = crash.log.replace(crash.lines[1], sealed("  image v2 anything at all"))
    report = crash.report(log, status=1)
    assert "version 2" in messages(report)[0] and set(functions(report)) == {None}


def test_version_1_stays_readable(crash):
    """The ELF is another, so the frames go without names; but every line must be understood."""
    log = (ROOT / "tests" / "data" / "report_v1.log").read_text()
    found = json_reports(crash.elf, log, status=1)
    assert len(found) == len(reports(log)) > 1
    for report, expected in zip(found, reports(log)):
        assert [problem["kind"] for problem in report["problems"]] == ["refused"]
        assert report["headline"] == expected.headline
        assert {name: int(at, 16) for name, at in report["registers"].items()} == expected.registers
        frames = [(int(frame["pc"], 16), frame["interrupted"]) for frame in report["frames"]]
        assert frames == [(frame.pc, frame.interrupted) for frame in expected.frames]
        assert report["reason"] in expected.end


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_control_characters_do_not_reach_the_terminal(crash, tmp_path, options):
    elf = patched(
        crash, tmp_path / "odd.elf", b"deadbeefcafe\0", b"\x1b[2J\x07\n\xc2\x9b\x9b\rAB\0"
    )
    source = (ROOT / SOURCES[1]).read_text().replace("in sample", "\x1b]0;title\x07\u202e")
    (tmp_path / "symbols_sample.c").write_text(source)
    log = bytes(range(256)) + "\x1b]52;c;AAAA\x07\x9b2J\x1bc\n".encode() + crash.log.encode()
    shown = decode(elf, log, f"--source={tmp_path}", *options).stdout.decode()
    assert "title" in shown and "AB" in shown and "52;c;AAAA" in shown
    assert not CONTROLS.search(shown) and "\\u001b" not in shown


def test_colour_only_on_a_terminal(crash):
    def on_terminal(**variables):
        ours, theirs = pty.openpty()
        environment = {"TERM": "xterm", **variables}
        command = [TOOL, "decode", crash.elf]
        subprocess.run(
            command, input=crash.log.encode(), stdout=theirs, env=environment, check=True
        )
        shown = read_until(ours, b"complete")
        os.close(ours), os.close(theirs)
        return shown.decode().replace("\r", "")

    plain = decode(crash.elf, crash.log).stdout
    assert "\x1b" not in plain and on_terminal(NO_COLOR="1").strip() == plain.strip()
    assert "\x1b[" in on_terminal()
    coloured = decode(crash.elf, crash.log, "--color=always").stdout
    assert coloured != plain == re.sub(r"\x1b\[[\d;]*m", "", coloured)
    assert decode(crash.elf, coloured).stdout == plain


def read_until(descriptor, ending):
    shown = b""
    while ending not in shown:
        assert select.select([descriptor], [], [], 20)[0], shown
        shown += os.read(descriptor, 65536)
    return shown


def start(elf, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    return subprocess.Popen([TOOL, "decode", elf], **pipes | options)


def test_a_live_stream_is_shown_at_once_even_in_slow_pieces(packed):
    log = NOISE["colour"](packed.log)
    with start(packed.elf) as process:
        for text in (b"booting\n", b"shell> ", b"\n"):
            process.stdin.write(text)
            assert read_until(process.stdout.fileno(), text) == text
        for at in range(0, len(log), 3):
            process.stdin.write(log[at : at + 3])
            time.sleep(0.001)
        assert read_until(process.stdout.fileno(), b"complete\n") == decode(packed.elf, log).stdout


def test_a_frame_that_stalls_is_shown_and_still_decoded(crash):
    log = crash.log.encode()
    middle = log.index(b"#1 0x") + 5
    with start(crash.elf) as process:
        process.stdin.write(log[:middle])
        shown = read_until(process.stdout.fileno(), b"#1 0x")
        shown += process.communicate(log[middle:])[0]
    assert b" deadbeefcafe+0x" in shown and b"!!" not in shown


def test_memory_does_not_grow_with_the_log(crash):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (24 << 20, 24 << 20))

    rng = random.Random(1)
    wild = report_of(crash.firmware, image_of(crash.firmware), rng.sample(range(1 << 32), 1000))
    log = b"x" * (32 << 20) + rng.randbytes(1 << 20) + (wild + crash.log).encode() * 100
    done = decode(crash.elf, log, preexec_fn=limit_memory)
    assert done.returncode == 0 and done.stdout.count(b"x") > 32 << 20
    assert done.stdout.count(b" deadbeefcafe+0x") == 100


def test_command_line(crash, tmp_path):
    log = tmp_path / "crash.log"
    log.write_text(crash.log)
    both = run(TOOL, "decode", crash.elf, log, "-", input=crash.log).stdout
    assert both == decode(crash.elf, crash.log).stdout * 2
    assert "--json" in run(TOOL, "decode", "--help").stdout
    stripped = build("cortex-m3", *SOURCES, libc="none", link_flags=("-s",)).elf
    for arguments, status, cause in [
        ((), 2, "needs the firmware's ELF"),
        (("--color=blue", crash.elf), 2, "blue"),
        ((log, crash.elf), 1, "not an ELF"),
        ((crash.elf, tmp_path / "missing"), 1, "No such file"),
        ((crash.elf, tmp_path), 1, "Is a directory"),
        ((stripped, log), 1, "no symbols"),
    ]:
        done = run(TOOL, "decode", *arguments, check=False)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
        assert cause in done.stderr


def test_damaged_debug_information_never_crashes_the_tool(packed, tmp_path):
    listing = run("arm-none-eabi-readelf", "-SW", packed.elf).stdout
    sections = re.findall(r"\.debug_(?!frame|loc)\w+ +\w+ +\w+ (\w+) (\w+)", listing)
    rng = random.Random(1)
    for _ in range(30):
        contents = bytearray(packed.elf.read_bytes())
        offset, size = (int(each, 16) for each in rng.choice(sections))
        for _ in range(size // 50):
            contents[offset + rng.randrange(size)] = rng.randrange(256)
        (tmp_path / "damaged.elf").write_bytes(contents)
        assert " deadbeefcafe+0x" in decode(tmp_path / "damaged.elf", packed.log).stdout
        assert run(TOOL, "pack", "--lines", tmp_path / "damaged.elf", check=False).returncode >= 0
