"""Backtraces beside libgcc's _Unwind_Backtrace: instructions, code, RAM and stack."""

from support.firmware import build, scratch_path
from support.matrix import QEMU_TARGETS

from .image import generate
from .measure import Counts, linked_sizes

LIBGCC_UNWINDER = r"\((unwind-|pr-support|libunwind)"
OWN = r"libunspool\.a"


def goals(target):
    """The ratios for a first call, a repeat, and a packed table."""
    if target.name == "mips32el":
        return 6, 60, 100
    return 3, 10, 15 if target.model.native_format == "exidx" else 35


def measure(target, image, table, *macros):
    link_map = scratch_path(target.name, image, table, macros, suffix=".map")
    sources = [image, "tests/bench/chain.c"]
    libraries = ("-lunspool",)
    if "-DPEER" in macros:
        # What libgcc's unwinder takes from libc counts for nothing, and is never called.
        libraries = ("-Wl,--defsym=abort=board_exit,--defsym=malloc=board_exit",)
        libraries += ("-Wl,--defsym=free=board_exit",)
        if "linux" in target.prefix or not target.prefix:
            sources.append("tests/bench/libgcc_glue.c")
            libraries += ("-lgcc_eh",)
    main = scratch_path(macros, suffix=".c")
    main.write_text("".join(f"#define {macro[2:]}\n" for macro in macros))
    main.write_text(main.read_text() + '#include "../bench/backtrace.c"\n')
    firmware = build(
        target,
        main,
        *sources,
        table=table,
        # libgcc spends much of its time in memset and memcpy, and newlib's are the faster.
        libc="newlib" if "-DPEER" in macros else "none",
        flags=("-O2", "-DBOARD_WITHOUT_FAULT_ENTRY"),
        link_flags=(f"-Wl,-Map={link_map}",),
        libraries=libraries,
    )
    archive = LIBGCC_UNWINDER if "-DPEER" in macros else OWN
    return Counts(firmware.output()), linked_sizes(link_map, archive)


def compare(figures, target):
    image = generate()
    peer, peer_size = measure(target, image, "native", "-DPEER")
    native, native_size = measure(target, image, "native")
    packed, packed_size = measure(target, image, "packed")
    execinfo, _ = measure(target, image, "native", "-DEXECINFO")
    first, repeat, with_table = goals(target)
    is_m3 = target.name == "cortex-m3"
    stack_limit = 256 if target.name.startswith("cortex-m") else None
    stack_limit = 512 if target.name == "mips32el" else stack_limit

    figures.section(f"Backtrace on {target.name}")
    for name, ours, label, times in [
        ("first call", native, "first", first),
        ("repeated", native, "repeat", repeat),
        ("repeated, by `backtrace()`", execinfo, "repeat", repeat),
        ("packed", packed, "first", with_table),
    ]:
        figures.row(f"instructions a frame, {name}", ours.slope(label), peer.slope(label), times)
    for name, ours, label in [
        ("first call", native, "first"),
        ("repeated", native, "repeat"),
        ("packed", packed, "first"),
    ]:
        own = ours.instructions(label, 0)
        figures.row(f"a whole call near `main`, {name}", own, peer.instructions(label, 0))
    for name, ours, size, limit, code_limit in [
        ("native", native, native_size, stack_limit, None),
        ("packed", packed, packed_size, 96 if is_m3 else None, 800 if is_m3 else None),
    ]:
        code = size["code"] + size["constants"]
        peer_code = peer_size["code"] + peer_size["constants"]
        figures.row(f"bytes of code, {name}", code, peer_code, at_most=code_limit)
        figures.row(f"bytes of RAM, {name}", size["ram"], peer_size["ram"])
        stack = ours.largest("stack")
        figures.row(f"bytes of stack, {name}", stack, peer.largest("stack"), at_most=limit)


def run(figures, wanted):
    for name in wanted:
        if name in QEMU_TARGETS:
            compare(figures, QEMU_TARGETS[name])
