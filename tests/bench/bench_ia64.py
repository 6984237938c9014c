"""IA-64 beside libgcc, under Ski. An instruction is a slot that ran, a no-op too."""

from dataclasses import replace

from support.firmware import build, scratch_path
from support.ski import NO_SKI, has_ski
from targets import TARGETS

from .image import generate
from .measure import Counts, linked_sizes

GLUE = "tests/bench/libgcc_glue_ia64.c"
# libgcc takes malloc(), memcpy() and memset() from newlib. Its port would link the reports.
NEWLIB = replace(TARGETS["ia64"].libc(), sources=("port/boards/common/newlib_calls.c",))
TARGET = replace(TARGETS["ia64"], libcs=(NEWLIB,))


def measure(image, *macros):
    link_map = scratch_path("ia64", image, macros, suffix=".map")
    main = scratch_path(macros, suffix=".c")
    main.write_text("".join(f"#define {macro}\n" for macro in macros))
    main.write_text(main.read_text() + '#include "../bench/backtrace.c"\n')
    is_peer = "PEER" in macros
    firmware = build(
        TARGET,
        *(main, image, "tests/bench/chain.c", *[GLUE] * is_peer),
        flags=("-O2", "-DBOARD_WITHOUT_FAULT_ENTRY"),
        link_flags=(f"-Wl,-Map={link_map}",),
        libraries=() if is_peer else ("-lunspool",),
    )
    archive = r"\(unwind-ia64" if is_peer else r"libunspool\.a"
    return Counts(firmware.output()), linked_sizes(link_map, archive)


def run(figures, wanted):
    if "ia64" not in wanted:
        return
    if not has_ski():
        print(f"\nIA-64 is skipped: {NO_SKI}")
        return
    image = generate(functions=1000, chains=4)
    peer, peer_size = measure(image, "PEER")
    ours, size = measure(image)
    figures.section("Backtrace on ia64, under Ski")
    for name, label, times in [("first call", "first", 8), ("repeated", "repeat", 40)]:
        figures.row(f"instructions a frame, {name}", ours.slope(label), peer.slope(label), times)
    for name, label in [("first call", "first"), ("repeated", "repeat")]:
        own = ours.instructions(label, 0)
        figures.row(f"a whole call near `main`, {name}", own, peer.instructions(label, 0))
    code, peer_code = (each["code"] + each["constants"] for each in (size, peer_size))
    figures.row("bytes of code", code, peer_code, 2)
    figures.row("bytes of RAM", size["ram"], peer_size["ram"])
    figures.row("bytes of memory stack", ours.largest("stack"), peer.largest("stack"))
