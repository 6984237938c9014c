"""The time that `unspool pack` and `unspool decode` take, on all of newlib and libstdc++."""

import functools
import os
import random
import re
import subprocess
import time

from elftools.elf.elffile import ELFFile

from layout import ROOT
from support.firmware import TOOL, build, scratch_path
from support.firmware import run as execute
from support.logs import image_of, mark, sealed
from targets import TARGETS

TARGET = TARGETS["cortex-m3"]
ADDR2LINE = TARGET.tool("addr2line")
MEGABYTE = 1 << 20


@functools.cache
def libraries():
    whole = scratch_path("libraries", suffix=".o")
    flags = "-Wl,--whole-archive,--force-group-allocation,--allow-multiple-definition"
    names = ("-lc", "-lm", "-lstdc++", "-lgcc")
    execute(TARGET.tool("gcc"), *TARGET.flags, "-nostdlib", "-r", flags, *names, "-o", whole)
    return whole


def renamed_copy(number):
    """The libraries again, under names of their own that still demangle."""
    listing = execute(TARGET.tool("nm"), "--defined-only", libraries()).stdout
    names = sorted(set(re.findall(r" [TtWw] (\w+)$", listing, re.M)))
    letter = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number]
    renamed = {
        re.sub(r"(?<=\d)[a-z_]|^[a-z]|(?<=^_)[a-z_]", letter, name, count=1): name for name in names
    }
    pairs, copy = scratch_path(number, suffix=".txt"), scratch_path(number, suffix=".o")
    pairs.write_text("".join(f"{old} {new}\n" for new, old in renamed.items()))
    options = (f"--redefine-syms={pairs}", "--keep-global-symbol=none")
    execute(TARGET.tool("objcopy"), *options, libraries(), copy)
    return str(copy)


def large_image(copies):
    script = scratch_path("large", suffix=".ld")
    text = (ROOT / TARGET.board.script).read_text()
    script.write_text(re.sub(r"LENGTH = \w+", "LENGTH = 64M", text))
    return build(
        TARGET,
        "tests/firmware/symbols_dump.c",
        "tests/firmware/symbols_sample.c",
        libc="none",
        table="packed",
        pack=None,
        script=script,
        flags=("-O2", f"-DTEST_TABLE_BYTES={3 * copies * MEGABYTE}"),
        link_flags=(
            "-Wl,--no-gc-sections,--unresolved-symbols=ignore-all,--defsym=__dso_handle=0",
        ),
        libraries=(*map(renamed_copy, range(copies)), "-lunspool"),
    )


def timed(command, stdin=os.devnull, rounds=5):
    """The least milliseconds of several runs, and the megabytes in use at the peak."""
    best = float("inf")
    for _ in range(rounds):
        with open(stdin) as source, open(scratch_path("output"), "w") as output:
            start = time.perf_counter()
            process = subprocess.Popen([str(each) for each in command], stdin=source, stdout=output)
            _, status, usage = os.wait4(process.pid, 0)
            best = min(best, 1000 * (time.perf_counter() - start))
        process.returncode = status
        assert status == 0, command
    return best, usage.ru_maxrss / 1024


def text_of(firmware):
    with open(firmware.elf, "rb") as file:
        text = ELFFile(file).get_section_by_name(".text")
        return text["sh_addr"], text.data()


def return_addresses(firmware):
    listing = execute(TARGET.tool("objdump"), "-d", "--no-show-raw-insn", firmware.elf).stdout
    return [int(call, 16) + 4 for call in re.findall(r"^ +(\w+):\tbl\t", listing, re.M)]


def write_log(firmware, traces):
    image = image_of(firmware)
    start, code = text_of(firmware)

    @functools.cache
    def frame(number, pc):
        block = (pc - 1 - start) // 32 * 32
        return sealed(f"  #{number} 0x{pc:08x}", "r" + mark(image, code[block : block + 32]))

    log = scratch_path(firmware.elf, traces, suffix=".log")
    with open(log, "w") as file:
        for pcs in traces:
            file.write(sealed("unspool: backtrace") + sealed(f"  image v1 {image}"))
            file.writelines(frame(number, pc) for number, pc in enumerate(pcs))
            file.write(sealed(f"  frames {len(pcs)} stop 0") + "unspool: complete\n")
    return log


def compare_decode(figures, title, firmware):
    """Frames are drawn evenly from every call in the image, so that little repeats."""
    rng = random.Random(1)
    calls = return_addresses(firmware)
    traces = [rng.choices(calls, k=rng.randint(4, 20)) for _ in range(10_000)]
    addresses = scratch_path(firmware.elf, suffix=".txt")
    addresses.write_text("".join(f"{pc - 1:#x}\n" for pcs in traces for pc in pcs))
    peer, _ = timed([ADDR2LINE, "-fi", "-e", firmware.elf], addresses, rounds=2)
    log = write_log(firmware, traces)
    for form, options in (("", ()), (" as JSON", ("--json",))):
        ours, _ = timed([TOOL, "decode", *options, firmware.elf], log)
        figures.row(f"{title}: ms for 10,000 traces{form}", ours, peer, times=2)

    trace = rng.choices(calls, k=32)
    ours, _ = timed([TOOL, "decode", firmware.elf], write_log(firmware, [trace]), rounds=20)
    commands = [[ADDR2LINE, "-fi", "-e", firmware.elf, hex(pc - 1)] for pc in trace]
    peer = sum(timed(command, rounds=2)[0] for command in commands)
    figures.row(f"{title}: ms for one trace of 32 frames", ours, peer, times=20)


def run(figures, wanted):
    if TARGET.name not in wanted:
        return
    one, ten = large_image(1), large_image(10)
    size = len(text_of(one)[1]) / MEGABYTE
    figures.section("`unspool pack --lines`", peer="")
    small_time, small_memory = timed([TOOL, "pack", "--lines", one.elf])
    large_time, large_memory = timed([TOOL, "pack", "--lines", ten.elf], rounds=2)
    figures.row(f"ms for {size:.2f} MB of code", small_time, at_most=1000 * size)
    figures.row("MB of memory", small_memory)
    figures.row("times as long for ten times the code", large_time / small_time, at_most=12)
    figures.row("times the memory", large_memory / small_memory, at_most=12)

    figures.section("`unspool decode`", peer="addr2line -fi")
    sources = [f"tests/firmware/symbols_{name}" for name in ("dump.c", "sample.c", "library.cpp")]
    small = build(TARGET, *sources, libc="newlib", table="packed")
    for firmware in (small, one):
        compare_decode(figures, f"{len(text_of(firmware)[1]) // 1024} KB of code", firmware)
