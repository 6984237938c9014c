"""Builds the ia64-elf compiler, newlib and libsupc++, which Debian carries only as source.

build/toolchains/ia64-elf, newlib-ia64, libsupc++-ia64
"""

import fcntl
import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import newlib
from layout import BUILD

TRIPLE = "ia64-elf"
TOOLCHAINS = (BUILD / "toolchains").resolve()
COMPILER = TOOLCHAINS / TRIPLE
CXX_RUNTIME = TOOLCHAINS / "libsupc++-ia64"
CXX_LIBRARIES = CXX_RUNTIME / TRIPLE / "lib"
PACKAGES = (
    *("binutils-ia64-linux-gnu", "gcc-12-source", "g++", "make", "patch", "xz-utils"),
    *("libgmp-dev", "libmpfr-dev", "libmpc-dev", "zlib1g-dev"),
)

# The entries of interruptions do not save the upper floating-point registers.
FLAGS = ("-mfixed-range=f32-f127",)
TABLE_FLAGS = ("-funwind-tables",)
CXX_HEADERS = ("-isystem", f"{CXX_RUNTIME}/include", "-isystem", f"{CXX_RUNTIME}/include/{TRIPLE}")
NEWLIB = newlib.Newlib("ia64", f"{TRIPLE}-", FLAGS + TABLE_FLAGS, cxx_flags=CXX_HEADERS)

# Last, so that the user's own tools win.
os.environ["PATH"] += f"{os.pathsep}{COMPILER}/bin"

GCC_PACKAGE = Path("/usr/src/gcc-12")
BINUTILS = "addr2line ar as ld nm objcopy objdump ranlib readelf size strip".split()
UNUSED_SOURCES = "gcc/testsuite gcc/po/*.po libgo libphobos libgfortran libgomp libsanitizer"
DISABLED = (
    "bootstrap lto plugin nls shared threads multilib gcov analyzer libssp libquadmath libgomp "
    "libatomic libcc1"
)

# Nearly every file of GCC starts with these headers; precompiling them saves a quarter of the time.
COMMON_HEADERS = ("config.h", "system.h", "coretypes.h")
PRECOMPILE = (
    "config.h.gch: config.h gtype-desc.h insn-modes.h insn-modes-inline.h\n"
    f"\tprintf '#include \"%s\"\\n' {' '.join(COMMON_HEADERS)} > common-headers.h\n"
    "\t$(COMPILER) $(ALL_COMPILERFLAGS) $(ALL_CPPFLAGS) -x c++-header common-headers.h -o $@\n"
)


def run(folder: Path, *command: str | Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    log = folder.parent / "log"
    with log.open("a") as output:
        done = subprocess.run(command, cwd=folder, stdout=output, stderr=output)
    if done.returncode != 0:
        raise RuntimeError(f"building the {TRIPLE} toolchain failed: see {log}")


def make(folder: Path, *arguments: str) -> None:
    run(folder, "make", f"-j{os.cpu_count() or 1}", *arguments)


def unpack_gcc(source: Path, *selection: str) -> None:
    archive = next(GCC_PACKAGE.glob("gcc-12*.tar.xz"), None)
    if archive is None:
        raise RuntimeError("GCC's source is missing: install the Debian package gcc-12-source")
    run(source, "tar", "xf", archive, "--strip-components=1", *selection)


def link_binutils() -> None:
    for name in BINUTILS:
        for link in (COMPILER / "bin" / f"{TRIPLE}-{name}", COMPILER / TRIPLE / "bin" / name):
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(f"/usr/bin/ia64-linux-gnu-{name}")


def exempt_from_precompiling(source: Path) -> None:
    """The compiler takes a precompiled header only as a file's first include."""
    usual = "".join(f'#include "{name}"\n' for name in COMMON_HEADERS).encode()
    for path in (source / "gcc").rglob("*.cc"):
        text = path.read_bytes()
        if b'#include "config.h"' in text and usual not in text:
            path.write_bytes(b"#include <stddef.h>\n" + text)


def build_compiler(source: Path, objects: Path) -> None:
    link_binutils()
    unpack_gcc(source, *(f"--exclude={name}" for name in UNUSED_SOURCES.split()))
    (source / "gcc/testsuite/selftests").mkdir(parents=True)  # make insists on it
    run(source, "patch", "-p2", "-i", GCC_PACKAGE / "debian/patches/gcc-gfdl-build.diff")
    exempt_from_precompiling(source)
    run(
        objects,
        source / "configure",
        *(f"--target={TRIPLE}", f"--prefix={COMPILER}", "--enable-languages=c,c++"),
        *("--with-gnu-as", "--with-gnu-ld", "--with-newlib", "--without-headers"),
        *("--with-system-zlib", "--without-isl", "--without-zstd", "--enable-checking=no"),
        *(f"--disable-{name}" for name in DISABLED.split()),
        *("MAKEINFO=missing", "CFLAGS=-O0 -w", "CXXFLAGS=-O0 -w", "CFLAGS_FOR_TARGET=-O2"),
    )
    make(objects, "configure-gcc", "all-build-libiberty", "all-build-libcpp")
    make(objects / "gcc", f"--eval={PRECOMPILE}", "config.h.gch")
    make(objects, "all-gcc", "all-target-libgcc")
    run(objects, "make", "install-gcc", "install-target-libgcc")


def build_cxx_runtime(source: Path, objects: Path) -> None:
    left_out = ("gcc/*/*", "libstdc++-v3/testsuite/*/*", *UNUSED_SOURCES.split())
    unpack_gcc(source, *(f"--exclude={name}" for name in left_out))
    # Not newlib.specs: the headers that it names for C++ are the ones being made.
    flags = " ".join([*FLAGS, f"-idirafter {NEWLIB.folder}/include"])
    run(
        objects,
        source / "libstdc++-v3/configure",
        *(f"--host={TRIPLE}", f"--prefix={CXX_RUNTIME}", "--with-newlib", "--with-target-subdir=."),
        *("--with-cross-host=build", f"--with-gxx-include-dir={CXX_RUNTIME}/include"),
        *("--disable-hosted-libstdcxx", "--disable-shared", "--disable-multilib", "--disable-nls"),
        *(f"CC={TRIPLE}-gcc {flags}", f"CXX={TRIPLE}-gcc {flags}", "CXXFLAGS=-O2 -g"),
    )
    for part in ("include", "libsupc++"):
        make(objects / part)
        run(objects / part, "make", "install")
    (CXX_LIBRARIES / "libstdc++.a").symlink_to("libsupc++.a")  # the name that g++ links


def once(folder: Path, what: str, build: Callable[[Path, Path], None]) -> None:
    """Safe to call from several processes."""
    TOOLCHAINS.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (folder / "stamp").exists():
            return
        print(f"building {what}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        build(folder / "work/source", folder / "work/objects")
        shutil.rmtree(folder / "work")
        (folder / "stamp").touch()


@functools.cache
def install_compiler() -> None:
    found = shutil.which(f"{TRIPLE}-gcc")
    if found is None or Path(found).is_relative_to(COMPILER):
        once(COMPILER, f"the {TRIPLE} compiler, once; it takes minutes", build_compiler)


def install_libraries() -> None:
    install_compiler()
    NEWLIB.install()
    once(CXX_RUNTIME, "libsupc++ for ia64", build_cxx_runtime)
