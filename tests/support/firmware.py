"""Builds test firmware and runs it under QEMU."""

import functools
import hashlib
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import boards
from layout import BUILD, ROOT
from targets import TARGETS

TOOL = BUILD / "host" / "unspool"
PROGRAMS = ROOT / "tests" / "firmware"
SCRATCH = tempfile.TemporaryDirectory(prefix="unspool-tests-")


def run(*command, check=True, **options):
    """Runs a program, and fails with its output unless it succeeds."""
    command = [str(each) for each in command]
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    options.setdefault("timeout", 600)
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
    assert not check or done.returncode == 0, f"{' '.join(command)}\n{done.stdout}\n{done.stderr}"
    return done


def scratch_path(*key, suffix=""):
    return Path(SCRATCH.name) / (hashlib.sha1(repr(key).encode()).hexdigest()[:16] + suffix)


@functools.cache
def compile_once(command, source):
    output = scratch_path(command, source, suffix=".o")
    run(*command, "-c", ROOT / source, "-o", output)
    return output


@functools.cache
def clang_command(target_name, libc_name, cxx):
    """clang, with the headers that GCC would use for the target."""
    target = TARGETS[target_name]
    language = "c++" if cxx else "c"
    libc_flags = target.libc(libc_name).flags
    listing = run(target.tool("gcc"), *target.flags, *libc_flags, "-E", "-v", "-x", language, "-")
    folders = listing.stderr.split("<...> search starts here:")[1].split("End of search")[0].split()
    own = run(target.tool("gcc"), "-print-file-name=include").stdout.strip()
    builtin = run("clang", "-print-resource-dir").stdout.strip() + "/include"
    includes = [f"-isystem{builtin if folder == own else folder}" for folder in folders]
    return ("clang", f"--target={target.clang_target}", "-nostdinc", *includes, *target.clang_flags)


@dataclass(frozen=True)
class Firmware:
    target: object
    elf: Path

    def run(self, *qemu_flags, timeout=120):
        """The console's text; and the status that the firmware exited with."""
        board = self.target.board
        command = boards.qemu_command(self.target, str(self.elf))
        done = run(*command, *qemu_flags, check=False, timeout=timeout)
        return done.stdout, (done.returncode - board.exit_offset) // board.exit_scale

    def output(self):
        """The console's text, from firmware that must exit with 0."""
        text, status = self.run()
        assert status == 0, text
        return text

    @functools.cached_property
    def symbols(self):
        """Each name's address, without a mode bit, and size."""
        rows = map(str.split, run(self.target.tool("nm"), "-S", self.elf).stdout.splitlines())
        mask = (1 << 8 * self.target.model.word_size) - 1
        return {
            row[-1]: (int(row[0], 16) & mask, int(row[1], 16) if len(row) == 4 else 0)
            for row in rows
            if len(row) >= 3
        }

    def function_at(self, address):
        """By the symbol table, without the suffix of a clone; None outside any function."""
        for name, (start, size) in self.symbols.items():
            if start <= address < start + size:
                return name.split(".")[0]
        return None

    def source_line(self, address):
        """The text of the source line that addr2line gives."""
        place = run(self.target.tool("addr2line"), "-e", self.elf, hex(address)).stdout.split()[0]
        path, number = place.rsplit(":", 1)
        return (ROOT / path).read_text().splitlines()[int(number) - 1].strip()


def table_flags(target, table):
    """To compile and to link with, for a table of "native", "eh_frame", "packed" or "none"."""
    if table == "native":
        return target.table_flags, ()
    if table == "eh_frame" and target.model.native_format != "eh_frame":
        header = f"-include{ROOT}/include/unspool_eh_frame.h"
        return (header, "-DTEST_EH_FRAME"), ("-Wl,--eh-frame-hdr",)
    if table == "eh_frame":
        return target.table_flags, ()
    return ("-DTEST_PACKED",) if table == "packed" else (), ()


def build(
    target,
    *sources,
    libc=None,
    table="native",
    compiler="gcc",
    flags=("-O2",),
    link_flags=(),
    libraries=("-lunspool",),
    script=None,
    board=True,
    setup=True,
    pack=(),
):
    """Builds firmware from `sources`, which are relative to the root or absolute.

    `setup` adds UNSPOOL_RAM and the choice of table; `board`, the start-up code and the port.
    `pack` holds the options of `unspool pack`; None leaves a reserved table empty.
    """
    target = TARGETS[target] if isinstance(target, str) else target
    libc = target.libc(libc)
    target.install()
    libc.install()
    for_tables, for_linking_tables = table_flags(target, table)
    common = [*boards.compile_flags(target, libc), f"-I{PROGRAMS}", *for_tables, *flags]
    sources = [
        *map(str, sources),
        *(["tests/firmware/setup.c"] if setup else []),
        *(boards.board_sources(target, libc) if board else []),
    ]

    def compile_source(source):
        if compiler == "gcc" or source.endswith(".S") or source.startswith("port/boards"):
            # One link cannot optimise both compilers' intermediate code.
            mixed = ["-fno-lto"] if compiler != "gcc" and "-flto" in common else []
            return compile_once((target.tool("gcc"), *common, *mixed), source)
        clang = clang_command(target.name, libc.name, source.endswith(".cpp"))
        shared = [flag for flag in common if not flag.startswith("--specs")]
        if source.endswith(".cpp"):
            shared += ["-std=gnu++17", *{"-mabicalls"}.intersection(target.cxx_flags)]
        if "-DTEST_EH_FRAME" in shared:
            shared += ["-fdwarf-exceptions", "-funwind-tables"]
        return compile_once((*clang, *shared), source)

    objects = [compile_source(source) for source in sources]
    driver = target.tool("g++" if any(source.endswith(".cpp") for source in sources) else "gcc")
    linking = [*boards.link_flags(target, libc, script), *for_linking_tables, *flags, *link_flags]
    elf = scratch_path(objects, linking, libraries, pack, suffix=".elf")
    run(driver, *linking, *objects, *libraries, *libc.libraries, "-o", elf)
    if table == "packed" and pack is not None:
        run(TOOL, "pack", *pack, elf)
    return Firmware(target, elf)
