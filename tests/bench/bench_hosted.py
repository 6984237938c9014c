"""The packed walk in an x86_64 Linux program, beside a warm unw_backtrace and frame pointers."""

from layout import BUILD, ROOT
from support.firmware import PROGRAMS, TOOL, run as run_program, scratch_path

from .image import generate
from .measure import Counts


def measure(*flags):
    program = scratch_path("hosted", flags)
    sources = [generate(), ROOT / "tests/bench/chain.c", ROOT / "tests/bench/hosted.c"]
    # After the system's headers, so that libunwind.h is the peer's.
    includes = [f"-idirafter{ROOT}/include", f"-I{ROOT}/port/boards", f"-I{PROGRAMS}"]
    # Before the archive, so that unw_backtrace is the peer's too.
    libraries = ["-lunwind", BUILD / "x86_64" / "libunspool.a"]
    options = [
        "-O2",
        "-fno-pie",
        "-no-pie",
        "-mno-red-zone",
        "-Wl,--gc-sections,-z,now",
        *flags,
        *includes,
    ]
    run_program("gcc", *options, *sources, *libraries, "-o", program)
    run_program(TOOL, "pack", program)
    return Counts(run_program(program).stdout)


def run(figures, wanted):
    if "x86_64" not in wanted:
        return
    plain = measure()
    framed = measure("-fno-omit-frame-pointer", "-DFRAME_POINTERS")
    figures.section("Backtrace in an x86_64 Linux program", "libunwind, warm")
    for unit, label in [("instructions", "steps"), ("TSC cycles", "ticks")]:
        for name, counts in [("packed", plain), ("packed, code with frame pointers", framed)]:
            ours, peer = (counts.slope(f"{each}_{label}") for each in ("ours", "libunwind"))
            figures.row(f"{unit} a frame, {name}", ours, peer, 2)
        figures.row(f"{unit} a frame, the floor: frame pointers", framed.slope(f"floor_{label}"))
