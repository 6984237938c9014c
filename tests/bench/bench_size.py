"""What a packed table and the reports cost in flash, on real images."""

import re

from support.firmware import TOOL, build, scratch_path
from support.firmware import run as execute
from support.matrix import QEMU_TARGETS

from .bench_symbols import LIBC_CALLS
from .measure import linked_sizes

# The newlib that the tests build leaves these out.
ONLY_IN_DEBIAN = ("sscanf", "strftime", "mktime", "logf")
KEEP = tuple(f"-Wl,-u,{name}" for name in LIBC_CALLS if name not in ONLY_IN_DEBIAN)
NO_FAULTS = "-DBOARD_WITHOUT_FAULT_ENTRY"
DEMO = "examples/demo/sensor.c"


def room():
    path = scratch_path("room", suffix=".c")
    path.write_text("#include <unspool.h>\nUNSPOOL_TABLE(400000);\n")
    return path


def unwind_share(target, libc):
    options = {"libc": libc, "setup": False, "table": "none", "libraries": ("-lunspool", "-lm")}
    firmware = build(target, DEMO, room(), link_flags=KEEP, **options)
    costs = execute(TOOL, "pack", firmware.elf).stdout
    return float(re.search(r"([\d.]+)% of the code", costs)[1])


def report_size(target, table, *flags):
    link_map = scratch_path("report", target, table, flags, suffix=".map")
    sources = [DEMO, room()] if table == "packed" else [DEMO]
    link_flags = (f"-Wl,-Map={link_map}", "-Wl,-u,unspool_panic")
    native = "native" if table == "native" else "none"
    build(target, *sources, setup=False, table=native, flags=("-O2", *flags), link_flags=link_flags)
    return linked_sizes(link_map, r"libunspool\.a")


def run(figures, wanted):
    figures.section("Flash", peer="")
    for name in (name for name in wanted if name in QEMU_TARGETS):
        for libc in QEMU_TARGETS[name].libcs[:-1]:
            title = f"{name}, {libc.name}: unwind table, % of the code"
            limit = 5 if name in ("cortex-m3", "mips32el") else None
            figures.row(title, unwind_share(name, libc.name), at_most=limit)
    if "cortex-m3" in wanted:
        for what, limit, size in [
            ("a panic report, packed", 4096, report_size("cortex-m3", "packed", NO_FAULTS)),
            ("panic and fault reports, packed", None, report_size("cortex-m3", "packed")),
            ("panic and fault reports, native", None, report_size("cortex-m3", "native")),
        ]:
            figures.row(f"cortex-m3, {what}: bytes of code", size["code"], at_most=limit)
            figures.row(f"cortex-m3, {what}: bytes of text", size["constants"])
